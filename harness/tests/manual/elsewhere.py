"""The manual's commands that are too costly to run twice, or that change the machine. Each names
the file that runs it, and the words there that do."""

SLOW = "harness/tests/system/slow/"
INSTALL = SLOW + "install_test.c"
PACKAGE = INSTALL, 'PLAY "github . package"'

ELSEWHERE = {
    "./dev test": (".ci/run", "./dev test --all"),
    "./dev package": PACKAGE,
    "cmake -S . -B build/package -DBUILD_TESTING=OFF":
        ("dev", "compile build/package -DBUILD_TESTING=OFF"),
    "cmake --build build/package --parallel": PACKAGE,
    "cmake --install build/package --prefix ~/.local": (INSTALL, "cmake --install"),
    # The test unpacks it, and leaves the machine's packages alone.
    "sudo apt install ./build/package/crashwindow_*.deb": (INSTALL, "dpkg-deb -x"),
    "apt install rabbitmq-server": ("dev", "rabbitmq-server"),
    "crashwindow run scenarios/flaws":
        (SLOW + "scenarios_test.c", r'"run \"$SCENARIOS\"/flaws"'),
    "crashwindow run scenarios/brokers/rabbitmq/auto-ack":
        ("harness/tests/rabbitmq/rabbitmq_test.c", 'expect_flaw("auto-ack"'),
    "crashwindow run scenarios/brokers/kafka/auto-commit-while-busy":
        ("harness/tests/kafka/kafka_test.c", 'expect_flaw("auto-commit-while-busy"'),
    "build/bin/crashwindow run --faults kill scenarios/examples/pg-boss":
        ("harness/tests/examples/examples_test.c", 'try_every_kill("pg-boss"'),
    "build/bin/crashwindow replay scenarios/examples/procrastinate/scenario.yaml \\\n"
    "    cut@worker:before-commit:procrastinate_events+procrastinate_jobs:2":
        ("harness/tests/examples/examples_test.c", 'cut@worker:before-commit:" JOBS ":2'),
}
