"""Prints Kafka's own message definitions, from its client jar, as the layouts of codec.h.

Each line is: name, API key, last version, first flexible version, request, response.
"""
import json
import re
import sys
import zipfile

TYPES = {"bool": "1", "int8": "1", "int16": "2", "uint16": "2", "int32": "4", "int64": "8",
         "float64": "8", "string": "s", "bytes": "b", "records": "b", "uuid": "u"}
NEVER = 32767


def span(versions):
    if versions == "none":
        return NEVER, NEVER
    first, _, last = versions.rstrip("+").partition("-")
    return int(first), NEVER if versions.endswith("+") else int(last or first)


def layout(fields, structs, outer):
    written = []
    for field in fields:
        if "tag" in field:
            continue
        first, last = span(field["versions"])
        versions = f"@{first}-{last}" if last < outer[1] else f"@{first}" * (first > outer[0])
        kind = field["type"].removeprefix("[]")
        inner = TYPES.get(kind) or "{%s}" % layout(
            field.get("fields") or structs[kind], structs,
            (max(first, outer[0]), min(last, outer[1])))
        written.append(f"{field['name']}{versions}{'?' * ('nullableVersions' in field)}:"
                       f"{'*' * (kind != field['type'])}{inner}")
    return " ".join(written)


def message(jar, path):
    found = json.loads(re.sub(r"(?m)^\s*//.*$", "", jar.read(path).decode()))
    structs = {struct["name"]: struct["fields"] for struct in found.get("commonStructs", [])}
    return found, layout(found.get("fields", []), structs, (0, NEVER))


with zipfile.ZipFile(sys.argv[1]) as client_jar:
    for name in client_jar.namelist():
        if re.fullmatch(r"common/message/\w+Request\.json", name):
            request, request_layout = message(client_jar, name)
            _, response_layout = message(client_jar, name.replace("Request.", "Response."))
            print(request["name"].removesuffix("Request"), request["apiKey"],
                  span(request["validVersions"])[1],
                  span(request.get("flexibleVersions", "none"))[0],
                  request_layout, response_layout, sep="\t")
