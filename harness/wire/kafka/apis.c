/* The layouts are those of Kafka 4.4, which a test holds them against. */
#include "wire/kafka/apis.h"

#define NEVER INT16_MAX

/* clang-format off */
const struct kafka_api kafka_apis[] = {
    {"Produce", 0, 13, 9,
     "TransactionalId@3?:s Acks:2 TimeoutMs:4 TopicData:*{Name@0-12:s TopicId@13:u "
     "PartitionData:*{Index:4 Records?:b}}",
     "Responses:*{Name@0-12:s TopicId@13:u PartitionResponses:*{Index:4 ErrorCode:2 BaseOffset:8 "
     "LogAppendTimeMs@2:8 LogStartOffset@5:8 RecordErrors@8:*{BatchIndex:4 "
     "BatchIndexErrorMessage?:s} ErrorMessage@8?:s}} ThrottleTimeMs@1:4"},
    {"Fetch", 1, 18, 12,
     "ReplicaId@0-14:4 MaxWaitMs:4 MinBytes:4 MaxBytes@3:4 IsolationLevel@4:1 SessionId@7:4 "
     "SessionEpoch@7:4 Topics:*{Topic@0-12:s TopicId@13:u Partitions:*{Partition:4 "
     "CurrentLeaderEpoch@9:4 FetchOffset:8 LastFetchedEpoch@12:4 LogStartOffset@5:8 "
     "PartitionMaxBytes:4}} ForgottenTopicsData@7:*{Topic@7-12:s TopicId@13:u Partitions:*4} "
     "RackId@11:s",
     "ThrottleTimeMs@1:4 ErrorCode@7:2 SessionId@7:4 Responses:*{Topic@0-12:s TopicId@13:u "
     "Partitions:*{PartitionIndex:4 ErrorCode:2 HighWatermark:8 LastStableOffset@4:8 "
     "LogStartOffset@5:8 AbortedTransactions@4?:*{ProducerId:8 FirstOffset:8} "
     "PreferredReadReplica@11:4 Records?:b}}"},
    {"Metadata", 3, 13, 9,
     "Topics?:*{TopicId@10:u Name?:s} AllowAutoTopicCreation@4:1 "
     "IncludeClusterAuthorizedOperations@8-10:1 IncludeTopicAuthorizedOperations@8:1",
     "ThrottleTimeMs@3:4 Brokers:*{NodeId:4 Host:s Port:4 Rack@1?:s} ClusterId@2?:s "
     "ControllerId@1:4 Topics:*{ErrorCode:2 Name?:s TopicId@10:u IsInternal@1:1 "
     "Partitions:*{ErrorCode:2 PartitionIndex:4 LeaderId:4 LeaderEpoch@7:4 ReplicaNodes:*4 "
     "IsrNodes:*4 OfflineReplicas@5:*4} TopicAuthorizedOperations@8:4}"},
    {"OffsetCommit", 8, 10, 8,
     "GroupId:s GenerationIdOrMemberEpoch@1:4 MemberId@1:s GroupInstanceId@7?:s "
     "RetentionTimeMs@2-4:8 Topics:*{Name@0-9:s TopicId@10:u Partitions:*{PartitionIndex:4 "
     "CommittedOffset:8 CommittedLeaderEpoch@6:4 CommittedMetadata?:s}}",
     "ThrottleTimeMs@3:4 Topics:*{Name@0-9:s TopicId@10:u Partitions:*{PartitionIndex:4 "
     "ErrorCode:2}}"},
    {"OffsetFetch", 9, 10, 6,
     "GroupId@0-7:s Topics@0-7?:*{Name:s PartitionIndexes:*4} Groups@8:*{GroupId:s MemberId@9?:s "
     "MemberEpoch@9:4 Topics?:*{Name@8-9:s TopicId@10:u PartitionIndexes:*4}} RequireStable@7:1",
     "ThrottleTimeMs@3:4 Topics@0-7:*{Name:s Partitions:*{PartitionIndex:4 CommittedOffset:8 "
     "CommittedLeaderEpoch@5:4 Metadata?:s ErrorCode:2}} ErrorCode@2-7:2 Groups@8:*{GroupId:s "
     "Topics:*{Name@8-9:s TopicId@10:u Partitions:*{PartitionIndex:4 CommittedOffset:8 "
     "CommittedLeaderEpoch:4 Metadata?:s ErrorCode:2}} ErrorCode:2}"},
    {"FindCoordinator", 10, 6, 3,
     "Key@0-3:s KeyType@1:1 CoordinatorKeys@4:*s",
     "ThrottleTimeMs@1:4 ErrorCode@0-3:2"},
    {"JoinGroup", 11, 9, 6,
     "GroupId:s SessionTimeoutMs:4 RebalanceTimeoutMs@1:4 MemberId:s GroupInstanceId@5?:s",
     "ThrottleTimeMs@2:4 ErrorCode:2 GenerationId:4 ProtocolType@7?:s ProtocolName?:s Leader:s "
     "SkipAssignment@9:1 MemberId:s"},
    {"Heartbeat", 12, 4, 4,
     "GroupId:s GenerationId:4 MemberId:s GroupInstanceId@3?:s",
     "ThrottleTimeMs@1:4 ErrorCode:2"},
    {"LeaveGroup", 13, 5, 4,
     "GroupId:s MemberId@0-2:s Members@3:*{MemberId:s GroupInstanceId?:s Reason@5?:s}",
     "ThrottleTimeMs@1:4 ErrorCode:2 Members@3:*{MemberId:s GroupInstanceId?:s ErrorCode:2}"},
    {"SyncGroup", 14, 5, 4,
     "GroupId:s GenerationId:4 MemberId:s GroupInstanceId@3?:s",
     "ThrottleTimeMs@1:4 ErrorCode:2"},
    {"DescribeGroups", 15, 6, 5,
     "Groups:*s IncludeAuthorizedOperations@3:1",
     "ThrottleTimeMs@1:4 Groups:*{ErrorCode:2 ErrorMessage@6?:s GroupId:s GroupState:s "
     "ProtocolType:s ProtocolData:s Members:*{MemberId:s GroupInstanceId@4?:s ClientId:s "
     "ClientHost:s MemberMetadata:b MemberAssignment:b} AuthorizedOperations@3:4}"},
    {"ListGroups", 16, 5, 3,
     "StatesFilter@4:*s TypesFilter@5:*s",
     "ThrottleTimeMs@1:4 ErrorCode:2 Groups:*{GroupId:s ProtocolType:s GroupState@4:s "
     "GroupType@5:s}"},
    {"SaslHandshake", 17, 1, NEVER,
     "Mechanism:s",
     "ErrorCode:2 Mechanisms:*s"},
    {"ApiVersions", 18, 5, 3,
     "",
     "ErrorCode:2 ApiKeys:*{ApiKey:2 MinVersion:2 MaxVersion:2}"},
    {"CreateTopics", 19, 7, 5,
     "Topics:*{Name:s NumPartitions:4 ReplicationFactor:2 Assignments:*{PartitionIndex:4 "
     "BrokerIds:*4} Configs:*{Name:s Value?:s}} timeoutMs:4 validateOnly@1:1",
     "ThrottleTimeMs@2:4 Topics:*{Name:s TopicId@7:u ErrorCode:2 ErrorMessage@1?:s "
     "NumPartitions@5:4 ReplicationFactor@5:2 Configs@5?:*{Name:s Value?:s ReadOnly:1 "
     "ConfigSource:1 IsSensitive:1}}"},
    {"DeleteTopics", 20, 6, 4,
     "Topics@6:*{Name?:s TopicId:u} TopicNames@0-5:*s TimeoutMs:4",
     "ThrottleTimeMs@1:4 Responses:*{Name?:s TopicId@6:u ErrorCode:2 ErrorMessage@5?:s}"},
    {"InitProducerId", 22, 6, 2,
     "TransactionalId?:s TransactionTimeoutMs:4 ProducerId@3:8 ProducerEpoch@3:2 Enable2Pc@6:1 "
     "KeepPreparedTxn@6:1",
     "ThrottleTimeMs:4 ErrorCode:2"},
    {"EndTxn", 26, 5, 3,
     "TransactionalId:s ProducerId:8 ProducerEpoch:2 Committed:1",
     "ThrottleTimeMs:4 ErrorCode:2 ProducerId@5:8 ProducerEpoch@5:2"},
    {"TxnOffsetCommit", 28, 6, 3,
     "TransactionalId:s GroupId:s ProducerId:8 ProducerEpoch:2 GenerationIdOrMemberEpoch@3:4 "
     "MemberId@3:s GroupInstanceId@3?:s Topics:*{Name@0-5:s TopicId@6:u "
     "Partitions:*{PartitionIndex:4 CommittedOffset:8 CommittedLeaderEpoch@2:4 "
     "CommittedMetadata?:s}}",
     "ThrottleTimeMs:4 Topics:*{Name@0-5:s TopicId@6:u Partitions:*{PartitionIndex:4 "
     "ErrorCode:2}}"},
    {"DescribeConfigs", 32, 4, 4,
     "Resources:*{ResourceType:1 ResourceName:s ConfigurationKeys?:*s} IncludeSynonyms@1:1 "
     "IncludeDocumentation@3:1",
     "ThrottleTimeMs:4 Results:*{ErrorCode:2 ErrorMessage?:s ResourceType:1 ResourceName:s "
     "Configs:*{Name:s Value?:s ReadOnly:1 ConfigSource@1:1 IsSensitive:1 Synonyms@1:*{Name:s "
     "Value?:s Source:1} ConfigType@3:1 Documentation@3?:s}}"},
    {"SaslAuthenticate", 36, 2, 2,
     "AuthBytes:b",
     "ErrorCode:2 ErrorMessage?:s"},
    {"DeleteGroups", 42, 3, 2,
     "GroupsNames:*s",
     "ThrottleTimeMs:4 Results:*{GroupId:s ErrorCode:2 ErrorMessage@3?:s}"},
    {"UnregisterBroker", 64, 0, 0,
     "BrokerId:4",
     "ThrottleTimeMs:4 ErrorCode:2 ErrorMessage?:s"},
    {"ConsumerGroupHeartbeat", 68, 1, 0,
     "GroupId:s MemberId:s MemberEpoch:4 InstanceId?:s RackId?:s RebalanceTimeoutMs:4 "
     "SubscribedTopicNames?:*s SubscribedTopicRegex@1?:s ServerAssignor?:s "
     "TopicPartitions?:*{TopicId:u Partitions:*4}",
     "ThrottleTimeMs:4 ErrorCode:2 ErrorMessage?:s MemberId?:s MemberEpoch:4 "
     "HeartbeatIntervalMs:4"},

    {.name = "ListOffsets", .key = 2},
    {.name = "OffsetForLeaderEpoch", .key = 23},
    {.name = "AddPartitionsToTxn", .key = 24},
    {.name = "AddOffsetsToTxn", .key = 25},
    {.name = "DescribeAcls", .key = 29},
    {.name = "DescribeLogDirs", .key = 35},
    {.name = "ListPartitionReassignments", .key = 46},
    {.name = "DescribeQuorum", .key = 55},
    {.name = "DescribeCluster", .key = 60},
    {.name = "DescribeProducers", .key = 61},
    {.name = "DescribeTransactions", .key = 65},
    {.name = "ListTransactions", .key = 66},
    {.name = "ConsumerGroupDescribe", .key = 69},
    {.name = "GetTelemetrySubscriptions", .key = 71},
    {.name = "PushTelemetry", .key = 72},
    {.name = "DescribeTopicPartitions", .key = 75},
    {0},
};

/* What a client may send besides. The name is for the report. */
static const char *const other_names[] = {
    [21] = "DeleteRecords", [30] = "CreateAcls", [31] = "DeleteAcls", [33] = "AlterConfigs",
    [37] = "CreatePartitions", [43] = "ElectLeaders", [44] = "IncrementalAlterConfigs",
    [47] = "OffsetDelete", [48] = "DescribeClientQuotas", [49] = "AlterClientQuotas",
    [50] = "DescribeUserScramCredentials", [51] = "AlterUserScramCredentials",
    [57] = "UpdateFeatures", [74] = "ListConfigResources", [76] = "ShareGroupHeartbeat",
    [77] = "ShareGroupDescribe", [78] = "ShareFetch", [79] = "ShareAcknowledge",
    [88] = "StreamsGroupHeartbeat", [89] = "StreamsGroupDescribe",
    [90] = "DescribeShareGroupOffsets", [91] = "AlterShareGroupOffsets",
    [92] = "DeleteShareGroupOffsets", [93] = "StreamsGroupTopologyDescriptionUpdate",
};
/* clang-format on */

const struct kafka_api *kafka_api(int key)
{
    for (const struct kafka_api *api = kafka_apis; api->name; api++)
        if (api->key == key)
            return api;
    return NULL;
}

const char *kafka_api_name(int key)
{
    const struct kafka_api *api = kafka_api(key);
    if (api)
        return api->name;
    return key >= 0 && key < (int)G_N_ELEMENTS(other_names) ? other_names[key] : NULL;
}
