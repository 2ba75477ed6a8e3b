package io.github.oidmint.bench;

import io.github.oidmint.app.Job;
import io.github.oidmint.app.Options;
import io.github.oidmint.app.Service;
import io.github.oidmint.app.Settings;
import io.github.oidmint.app.StreamsSettings;
import io.github.oidmint.kafka.Cluster;
import io.github.oidmint.kafka.Topic;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;

/** The applications that are compared. All run exactly once, on one stream thread. */
enum Contender {
    COPY("Copy, oidmint's settings"),
    OIDMINT("oidmint"),
    HAND_WRITTEN_TUNED("Hand-written, oidmint's settings"),
    HAND_WRITTEN("Hand-written, Kafka's defaults");

    final String title;

    Contender(String title) {
        this.title = title;
    }

    /** Does the job that {@code run} would with these settings, until it is interrupted. */
    void run(Settings settings) throws InterruptedException {
        if (this == OIDMINT) {
            new Service(new Job(settings)).run();
            return;
        }
        BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
        StreamsBuilder builder = new StreamsBuilder();
        KStream<byte[], byte[]> documents = builder.stream(
                settings.get(Options.INPUT_TOPIC), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()));
        if (this != COPY) {
            HandWritten enrich = HandWritten.of(settings.get(Options.FORMAT));
            documents = documents.mapValues(enrich::apply);
        }
        documents.to(settings.get(Options.OUTPUT_TOPIC), Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        try (KafkaStreams streams = new KafkaStreams(builder.build(), new StreamsConfig(streamsSettings(settings)))) {
            streams.setUncaughtExceptionHandler(failure -> {
                failures.add(failure);
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
            streams.start();
            throw new IllegalStateException(failures.take());
        }
    }

    private Map<String, Object> streamsSettings(Settings settings) {
        String applicationId = settings.get(Options.APPLICATION_ID);
        Map<String, Object> kafka = settings.kafka();
        if (this == HAND_WRITTEN) {
            kafka.putAll(Map.of("application.id", applicationId, "processing.guarantee", "exactly_once_v2"));
            return kafka;
        }
        try (Cluster cluster = Cluster.connect(kafka)) {
            Topic output = cluster.require(settings.get(Options.OUTPUT_TOPIC));
            return new StreamsSettings(kafka, applicationId).fittedTo(output, output);
        }
    }
}
