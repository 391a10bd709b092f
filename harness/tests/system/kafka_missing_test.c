/* What needs no broker. The rest is in ../kafka. */
#include "sandbox.h"

SANDBOX_SUITE(kafka_missing);

Test(kafka_missing, one_line_says_how_to_get_it)
{
    g_unsetenv("KAFKA_HOME");
    RUN(MISTAKE, "", BASE, "kafka: {}\n", PUPPET(INSERT), ROWS_IN_A(1));
    expect_output("KAFKA_HOME is not set. Unpack a binary release from kafka.apache.org");
    crashwindow(PASS, "doctor");
    expect_output("optional Kafka: KAFKA_HOME is not set");
    g_setenv("KAFKA_HOME", "tmp", true);
    crashwindow(MISTAKE, "doctor s.yaml");
    expect_output("PROBLEM Kafka: KAFKA_HOME (tmp) has no libs/kafka_2.*.jar");
}
