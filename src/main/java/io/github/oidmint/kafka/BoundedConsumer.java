package io.github.oidmint.kafka;

import io.github.oidmint.Internal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose poll returns at most 1 MiB of unpacked records, or a single larger one.
 *
 * <p>Kafka bounds a poll only by a count. But it unpacks record by record, and when a deserializer throws, it returns
 * the records before that one, and offers it again at the next poll. So the deserializer counts, and throws.
 */
@Internal
public class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
    /** Logs an error each time that a deserializer throws, which here is none. */
    public static final String NOISY_LOGGER = "org.apache.kafka.clients.consumer.internals.CompletedFetch";

    private static final int POLL_BYTES = 1 << 20;

    private final Meter meter;

    /** One that takes no turns. */
    public BoundedConsumer(Map<String, Object> config) {
        this(config, Long.MAX_VALUE, new LargeRecordTurn(new Semaphore(1)), () -> {});
    }

    /**
     * One that gets a record of more than {@code largeBytes} only in its turn, which lasts until its next poll.
     *
     * @param metadataUpdated runs whenever the consumer has got new metadata, before it fetches by that
     */
    public BoundedConsumer(
            Map<String, Object> config, long largeBytes, LargeRecordTurn turn, Runnable metadataUpdated) {
        this(config, new Meter(largeBytes, turn, metadataUpdated));
    }

    private BoundedConsumer(Map<String, Object> config, Meter meter) {
        super(config, meter, meter);
        this.meter = meter;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        meter.reset();
        try {
            return super.poll(timeout);
        } catch (RecordDeserializationException e) {
            if (e.getCause() instanceof LeftForLater) {
                return ConsumerRecords.empty();
            }
            throw e;
        }
    }

    private static final class LeftForLater extends RuntimeException {
        /** With no stack trace, since it ends nearly every poll of a backlog. */
        LeftForLater() {
            super(null, null, false, false);
        }
    }

    private static final class Meter extends ByteArrayDeserializer implements ClusterResourceListener {
        private final long largeBytes;
        private final LargeRecordTurn turn;
        private final Runnable metadataUpdated;
        private @Nullable Headers current;
        private boolean isFirstRecord;
        private long bytes;

        Meter(long largeBytes, LargeRecordTurn turn, Runnable metadataUpdated) {
            this.metadataUpdated = metadataUpdated;
            this.turn = turn;
            this.largeBytes = largeBytes;
        }

        /** Gets each key and value that is not null. Those of one record come with the same headers. */
        @Override
        @SuppressWarnings("ReferenceEquality")
        public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
            if (headers != current) {
                isFirstRecord = current == null;
                current = headers;
                bytes += RecordSize.of(null, null, headers);
            }
            bytes += data.remaining();
            if (isFirstRecord ? bytes > largeBytes && !turn.take() : bytes > POLL_BYTES) {
                throw new LeftForLater();
            }
            return Utils.toArray(data);
        }

        @Override
        public void onUpdate(ClusterResource cluster) {
            metadataUpdated.run();
        }

        void reset() {
            current = null;
            bytes = 0;
            turn.release();
        }

        @Override
        public void close() {
            reset();
        }
    }
}
