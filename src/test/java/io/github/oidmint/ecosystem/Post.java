package io.github.oidmint.ecosystem;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.types.Decimal128;

/** A numbered document with the types that are easily lost on the way to MongoDB. */
record Post(int number) {
    static final Schema SCHEMA = new Schema.Parser().parse("""
            {"type": "record", "name": "Post", "fields": [
              {"name": "number", "type": "int"},
              {"name": "title", "type": "string"},
              {"name": "views", "type": "long"},
              {"name": "day", "type": {"type": "int", "logicalType": "date"}},
              {"name": "time", "type": {"type": "long", "logicalType": "timestamp-millis"}},
              {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}
            ]}""");

    private static final String TITLE = "Grüße 🌱";
    private static final long VIEWS = 7;
    private static final LocalDate DAY = LocalDate.of(2024, 2, 29);
    private static final Instant TIME = Instant.parse("2024-02-29T12:34:56.789Z");
    private static final BigDecimal PRICE = new BigDecimal("19.90");

    /** What MongoDB should hold, but for the id. BSON values are equal only if their types are. */
    BsonDocument toDocument() {
        return new BsonDocument("number", new BsonInt32(number))
                .append("title", new BsonString(TITLE))
                .append("views", new BsonInt64(VIEWS))
                .append(
                        "day",
                        new BsonDateTime(
                                DAY.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli()))
                .append("time", new BsonDateTime(TIME.toEpochMilli()))
                .append("price", new BsonDecimal128(new Decimal128(PRICE)));
    }

    byte[] toAvro(int schemaId) {
        GenericRecord datum = new GenericRecordBuilder(SCHEMA)
                .set("number", number)
                .set("title", TITLE)
                .set("views", VIEWS)
                .set("day", (int) DAY.toEpochDay())
                .set("time", TIME.toEpochMilli())
                .set("price", ByteBuffer.wrap(PRICE.unscaledValue().toByteArray()))
                .build();
        var value = new ByteArrayOutputStream();
        value.writeBytes(ByteBuffer.allocate(5).put((byte) 0).putInt(schemaId).array());
        try {
            new GenericDatumWriter<>(SCHEMA).write(datum, EncoderFactory.get().directBinaryEncoder(value, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return value.toByteArray();
    }
}
