# The lab, and a three-node Kafka to try Lab.connect on: docker compose -f docker/compose.yml up
# From the lab the cluster is kafka-1:19092; from this machine it is 127.0.0.1:29092.
name: offsetlab

x-kafka: &kafka
  CLUSTER_ID: b2Zmc2V0bGFiLWNvbXBvcw
  KAFKA_HEAP_OPTS: -Xms64m -Xmx384m
  KAFKA_PROCESS_ROLES: broker,controller
  KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka-1:9093,2@kafka-2:9093,3@kafka-3:9093
  KAFKA_LISTENERS: INTERNAL://:19092,CONTROLLER://:9093,HOST://:9092
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT,HOST:PLAINTEXT
  KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  KAFKA_LOG_DIRS: /var/lib/kafka/data
  KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "3"
  KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "3"
  KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "2"
  KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"

services:
  lab:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    init: true
    ports: ["127.0.0.1:8888:8888"]
    depends_on: [kafka-1, kafka-2, kafka-3]

  kafka-1:
    image: apache/kafka:4.3.1
    hostname: kafka-1
    ports: ["127.0.0.1:29092:9092"]
    environment:
      <<: *kafka
      KAFKA_NODE_ID: "1"
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-1:19092,HOST://127.0.0.1:29092

  kafka-2:
    image: apache/kafka:4.3.1
    hostname: kafka-2
    ports: ["127.0.0.1:39092:9092"]
    environment:
      <<: *kafka
      KAFKA_NODE_ID: "2"
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-2:19092,HOST://127.0.0.1:39092

  kafka-3:
    image: apache/kafka:4.3.1
    hostname: kafka-3
    ports: ["127.0.0.1:49092:9092"]
    environment:
      <<: *kafka
      KAFKA_NODE_ID: "3"
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-3:19092,HOST://127.0.0.1:49092
