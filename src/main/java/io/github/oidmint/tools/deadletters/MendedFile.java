package io.github.oidmint.tools.deadletters;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.github.oidmint.tools.files.read.Documents;
import io.github.oidmint.tools.files.read.FileHead;
import io.github.oidmint.tools.files.read.JsonDocuments;
import io.github.oidmint.tools.files.read.RecordLine;
import io.github.oidmint.tools.files.read.UnreadableException;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;

/** Reads the edited lines of {@code dead-letters list --records}. Every fault in the file is a {@link ConfigException}. */
public final class MendedFile {
    /** All lines stay in memory until the resend ends. */
    private static final int MAX_BYTES =
            (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 32);

    private static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Where a letter is in the dead-letter topic. */
    record Place(long partition, long offset) {}

    /** The location is such as {@code line 7}. */
    record Line(String location, ProducerRecord<byte[], byte[]> record) {}

    private final String name;
    private final Map<Place, Line> lines = new LinkedHashMap<>();

    private MendedFile(String name) {
        this.name = name;
    }

    /** Connects to nothing. */
    public static MendedFile read(Path path) {
        // The stream of Files.newInputStream fails on a pipe, such as the shell's <(command).
        try (InputStream in = new FileInputStream(path.toFile())) {
            return read(path.toString(), in, MAX_BYTES);
        } catch (IOException e) {
            throw new ConfigException("Cannot open %s. Check the path.".formatted(e.getMessage()));
        }
    }

    static MendedFile read(String name, InputStream in, int maxBytes) throws IOException {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        if (bytes.length > maxBytes) {
            throw new ConfigException(
                    "%s is over the limit of %s MiB, a 32nd of the heap. Keep only the lines that you have mended, or raise -Xmx in JAVA_OPTS."
                            .formatted(name, maxBytes >> 20));
        }
        MendedFile file = new MendedFile(name);
        FileHead head = new FileHead(new ByteArrayInputStream(bytes));
        Documents documents = JsonDocuments.ofRecords(head);
        try {
            for (byte[] json = documents.next(); json != null; json = documents.next()) {
                Line line = new Line(documents.location(), new RecordLine("").read(json));
                Line earlier = file.lines.putIfAbsent(file.placeOf(line, json), line);
                if (earlier != null) {
                    throw file.refusal(
                            line, "it is for the same letter as %s. Delete one of them.".formatted(earlier.location()));
                }
            }
        } catch (UnreadableException | IOException e) {
            throw new ConfigException(head.foreignKind()
                    .filter(kind -> file.lines.isEmpty())
                    .map(kind -> "Cannot read %s: %s".formatted(name, kind))
                    .orElse("Cannot read %s, %s: %s".formatted(name, documents.location(), e.getMessage())));
        }
        if (file.lines.isEmpty()) {
            throw new ConfigException(
                    "%s has no lines. Fill it with 'dead-letters list --records', or leave out --mended."
                            .formatted(name));
        }
        return file;
    }

    private Place placeOf(Line read, byte[] json) throws IOException {
        long partition = -1;
        long offset = -1;
        try (JsonParser line = PARSERS.createParser(json)) {
            line.nextToken();
            for (String member = line.nextFieldName(); member != null; member = line.nextFieldName()) {
                long number =
                        line.nextToken() == JsonToken.VALUE_NUMBER_INT ? NumberUtils.toLong(line.getText(), -1) : -1;
                switch (member) {
                    case "partition" -> partition = number;
                    case "offset" -> offset = number;
                    default -> {}
                }
                line.skipChildren();
            }
        }
        if (partition < 0 || offset < 0) {
            throw refusal(
                    read,
                    "the line needs a partition and an offset as whole numbers, which say what letter it stands for. Keep both as 'dead-letters list --records' prints them.");
        }
        return new Place(partition, offset);
    }

    /** In the file's order. */
    Map<Place, Line> lines() {
        return new LinkedHashMap<>(lines);
    }

    ConfigException refusal(Line line, String why) {
        return new ConfigException("Cannot send %s, %s: %s".formatted(name, line.location(), why));
    }
}
