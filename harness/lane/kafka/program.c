/* Finds Kafka's jars and Java, and runs them. Kafka's own scripts would add a shell, log files in
 * KAFKA_HOME, a gigabyte of heap and JMX. */
#include "lane/cache.h"
#include "lane/folder.h"
#include "lane/kafka/kafka.h"

#define CLUSTER_ID "Y3Jhc2h3aW5kb3cta2Fma2E"
#define CLASS_LIST "classes.list"

/* The scenario's settings come after these, and so override them. */
static const char defaults[] =
    /* One broker. */
    "offsets.topic.replication.factor=1\n"
    "offsets.topic.num.partitions=1\n"
    "transaction.state.log.replication.factor=1\n"
    "transaction.state.log.min.isr=1\n"
    "transaction.state.log.num.partitions=1\n"
    "share.coordinator.state.topic.replication.factor=1\n"
    "share.coordinator.state.topic.min.isr=1\n"
    "share.coordinator.state.topic.num.partitions=1\n"
    /* Few threads to watch, and little memory. */
    "num.network.threads=1\n"
    "num.io.threads=2\n"
    "background.threads=1\n"
    "num.recovery.threads.per.data.dir=1\n"
    "group.coordinator.threads=1\n"
    "log.cleaner.dedupe.buffer.size=2097152\n"
    "log.index.size.max.bytes=65536\n"
    "log.segment.delete.delay.ms=1000\n"
    "log.initial.task.delay.ms=1000\n"
    "metadata.max.idle.interval.ms=0\n";

static const char fixed[] =
    "process.roles=broker,controller\n"
    "node.id=1\n"
    "controller.listener.names=CONTROLLER\n"
    "inter.broker.listener.name=BROKER\n"
    /* Kafka has no Unix sockets, so a password keeps the machine's other users out. */
    "listener.security.protocol.map=BROKER:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT\n"
    "sasl.enabled.mechanisms=PLAIN\n"
    "sasl.mechanism.inter.broker.protocol=PLAIN\n"
    "sasl.mechanism.controller.protocol=PLAIN\n"
    /* Work that waited for a real timer would let the services' clock run away from it. */
    "group.initial.rebalance.delay.ms=0\n"
    "group.coordinator.append.linger.ms=0\n"
    "group.consumer.assignment.interval.ms=0\n"
    "controller.quorum.append.linger.ms=0\n"
    /* A busy machine must not make the controller fence its only broker. */
    "broker.session.timeout.ms=86400000\n"
    /* Retention would take what `setup` left from the trials that happen to come late. */
    "log.retention.check.interval.ms=31536000000\n"
    /* Records are stamped by the services' clock, which runs hours ahead. */
    "log.message.timestamp.after.max.ms=9223372036854775807\n";

/* For Kafka 3. The Log4j of Kafka 4 prints errors without being told. */
static const char logging[] = "log4j.rootLogger=ERROR,out\n"
                              "log4j.appender.out=org.apache.log4j.ConsoleAppender\n"
                              "log4j.appender.out.layout=org.apache.log4j.SimpleLayout\n";

static char *find_java(GError **error)
{
    const char *home = g_getenv("JAVA_HOME");
    g_autofree char *name = home && *home ? g_build_filename(home, "bin", "java", NULL) : NULL;
    char *java = g_find_program_in_path(name ? name : "java");
    if (!java && name)
        (void)FAIL(error, "Kafka needs Java, and JAVA_HOME has no bin/java: %s", home);
    else if (!java)
        (void)FAIL(error,
                   "Kafka needs Java 17 or later. On Debian: apt install default-jre-headless");
    return java;
}

char *kafka_find_program(GError **error)
{
    const char *home = g_getenv("KAFKA_HOME");
    g_autofree char *folder = g_canonicalize_filename(home ? home : "", NULL);
    g_autofree char *libs = g_build_filename(folder, "libs", NULL);
    g_autoptr(GDir) jars = home && *home ? g_dir_open(libs, 0, NULL) : NULL;
    for (const char *jar; jars && (jar = g_dir_read_name(jars));)
        if (g_pattern_match_simple("kafka_2.*.jar", jar)) {
            g_autofree char *java = find_java(error);
            return java ? g_build_filename(libs, jar, NULL) : NULL;
        }
    g_autofree char *lack = home && *home
                                ? g_strdup_printf("KAFKA_HOME (%s) has no libs/kafka_2.*.jar", home)
                                : g_strdup("KAFKA_HOME is not set");
    (void)FAIL(error,
               "%s. Unpack a binary release from kafka.apache.org/downloads, and set KAFKA_HOME to "
               "its folder",
               lack);
    return NULL;
}

/* In a properties file, only a backslash and what is not ASCII stand for something else. */
static void add_setting(GString *text, const char *name, const char *value)
{
    g_string_append_printf(text, "%s=", name);
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
    for (const gunichar2 *unit = units; *unit; unit++)
        g_string_append_printf(text, *unit == '\\' || *unit > '~' ? "\\u%04x" : "%c", *unit);
    g_string_append_c(text, '\n');
}

static bool write_file(const struct server *server, const char *name, const char *text,
                       GError **error)
{
    g_autofree char *path = g_build_filename(server->folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool configure(const struct kafka *kafka, const char *data, GError **error)
{
    const struct server *server = &kafka->server;
    g_autoptr(GString) text = g_string_new(defaults);
    EACH (struct pair, setting, server->spec->settings)
        add_setting(text, setting->name, setting->value);
    g_string_append(text, fixed);
    add_setting(text, "log.dirs", data);
    add_setting(text, "metadata.log.dir", data);
    g_string_append_printf(text,
                           "listeners=BROKER://" KAFKA_HOST ":%1$d,CONTROLLER://" KAFKA_HOST
                           ":%2$d\n"
                           "advertised.listeners=BROKER://" KAFKA_HOST ":%1$d\n"
                           "controller.quorum.voters=1@" KAFKA_HOST ":%2$d\n",
                           server->port, kafka->controller_port);
    for (const char *const *name = (const char *[]){"broker", "controller", NULL}; *name; name++)
        g_string_append_printf(text,
                               "listener.name.%1$s.plain.sasl.jaas.config="
                               "org.apache.kafka.common.security.plain.PlainLoginModule required "
                               "username=\"" KAFKA_USER "\" password=\"%2$s\" user_" KAFKA_USER
                               "=\"%2$s\";\n",
                               *name, kafka->cluster.password);
    return write_file(server, "server.properties", text->str, error) &&
           write_file(server, "log4j.properties", logging, error);
}

/* One collector thread and no optimising compiler: it starts sooner, and never runs for long.
 * Options in the environment are meant for the services, and may open a debugger's or JMX's port.
 */
static bool start_java(const struct kafka *kafka, struct party *party, const char *const *arguments,
                       GError **error)
{
    static const char *const foreign[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    const struct server *server = &kafka->server;
    g_autofree char *temporary = g_strconcat("-Djava.io.tmpdir=", server->folder, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, kafka->java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                            "-XX:-UsePerfData", "-Xms96m", "-Xmx1g", "-Dlog4j2.disableJmx=true",
                            "-Dlog4j.configuration=file:log4j.properties",
                            "-Djava.net.preferIPv4Stack=true", temporary, "-cp", kafka->class_path,
                            NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        environment = g_environ_unsetenv(environment, foreign[i]);
    return party_start(
        party, server->lane,
        &(struct launch){(const char *const *)argv, server->folder, environment, false, false},
        error);
}

/* Loading classes is half of a start. Java maps them from an archive if it fits, and goes on
 * without if it does not. Until there is one, the classes that it needs are listed. */
static char *classes_option(const struct kafka *kafka)
{
    return g_file_test(kafka->archive, G_FILE_TEST_EXISTS)
               ? g_strconcat("-XX:SharedArchiveFile=", kafka->archive, NULL)
               : g_strdup("-XX:DumpLoadedClassList=" CLASS_LIST);
}

static bool write_archive(const char *draft, void *context)
{
    const struct kafka *kafka = context;
    g_autofree char *target = g_strconcat("-XX:SharedArchiveFile=", draft, NULL);
    const char *arguments[] = {"-Xshare:dump", "-XX:SharedClassListFile=" CLASS_LIST, target, NULL};
    struct party party;
    party_init(&party, kafka->server.lane, "kafka-archive", ROLE_COMMAND);
    bool written =
        start_java(kafka, &party, arguments, NULL) && party_await(&party, kafka->server.lane, NULL);
    party_clear(&party, kafka->server.lane);
    return written;
}

void kafka_archive_classes(struct kafka *kafka)
{
    cache_fill(kafka->archive, write_archive, kafka);
}

bool kafka_locate(struct kafka *kafka, GError **error)
{
    g_autofree char *jar = kafka_find_program(error);
    if (!jar || !(kafka->java = find_java(error)))
        return false;
    g_autofree char *libs = g_path_get_dirname(jar);
    kafka->class_path = g_build_filename(libs, "*", NULL);
    kafka->archive = cache_path("classes", (const char *[]){kafka->java, libs, jar, NULL}, "");
    return true;
}

bool kafka_format(struct kafka *kafka, GError **error)
{
    struct server *server = &kafka->server;
    g_autofree char *data = g_build_filename(server->folder, "data", NULL);
    folder_remove(data);
    kafka->was_killed = false;
    g_autofree char *classes = classes_option(kafka);
    const char *arguments[] = {
        classes,    "kafka.tools.StorageTool", "format", "--cluster-id", CLUSTER_ID,
        "--config", "server.properties",       NULL};
    if (!configure(kafka, data, error) || !start_java(kafka, &server->party, arguments, error))
        return false;
    if (party_await(&server->party, server->lane, error))
        return true;
    g_prefix_error(error, "formatting Kafka's storage: ");
    return false;
}

bool kafka_launch(struct server *server, GError **error)
{
    const struct kafka *kafka = (struct kafka *)server;
    g_autofree char *classes = classes_option(kafka);
    return start_java(kafka, &server->party,
                      (const char *[]){classes, "kafka.Kafka", "server.properties", NULL}, error);
}
