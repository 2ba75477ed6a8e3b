package io.github.oidmint.format.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.json.CanonicalStrings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Writes one key's value, with JSON's strings and objects in canonical form, and refuses to grow past the limit. */
final class ValueWriter {
    private static final Comparator<Member> BY_NAME = (a, b) -> Arrays.compareUnsigned(a.name, b.name);

    private byte[] bytes;
    private int size;

    ValueWriter(int expectedBytes) {
        bytes = new byte[Math.min(expectedBytes, KeyReader.MAX_BYTES)];
    }

    /** The value of a datum that runs from {@code start} to its end and is not respelled, behind its {@link #typeName}. */
    static byte[] named(String typeName, byte[] datum, int start) {
        ValueWriter out = new ValueWriter(datum.length - start + (typeName.isEmpty() ? 0 : typeName.length() + 1));
        out.typeName(typeName);
        out.put(datum, start, datum.length);
        return out.toBytes();
    }

    byte[] toBytes() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }

    void put(int oneByte) {
        reserve(1);
        bytes[size++] = (byte) oneByte;
    }

    void put(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
    }

    void put(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        put(utf8, 0, utf8.length);
    }

    /** Puts a type's name in front of the datum. A type without a name adds nothing. */
    void typeName(String name) {
        if (name.chars().anyMatch(character -> character < ' ')) {
            throw new BadRecordException(
                    Reason.UNSUPPORTED_SCHEMA, "The name of the key's type has a control character. Rename the type.");
        }
        if (!name.isEmpty()) {
            put(name);
            put(0);
        }
    }

    /** Quotes valid UTF-8, with only the escapes that RFC 8785 asks for. */
    void string(byte[] utf8) {
        put(CanonicalStrings.quoted(new String(utf8, UTF_8)));
    }

    Members object() {
        put('{');
        return new Members();
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            if (more > KeyReader.MAX_BYTES - size) {
                throw new BadRecordException(
                        Reason.TOO_LARGE,
                        "The key's value is over the limit of %s bytes. Use a shorter key."
                                .formatted(KeyReader.MAX_BYTES));
            }
            bytes = Arrays.copyOf(bytes, Math.min(KeyReader.MAX_BYTES, 2 * (size + more)));
        }
    }

    /** An open object. Its members are written as they come, and are moved into order at its end. */
    final class Members {
        private final int start = size;
        private final List<Member> members = new ArrayList<>();
        private boolean sorted = true;

        /** Starts a member, whose value is to be written next. */
        void name(byte[] utf8) {
            if (!members.isEmpty()) {
                sorted &= Arrays.compareUnsigned(last().name, utf8) < 0;
                last().to = size;
                put(',');
            }
            members.add(new Member(utf8, size));
            string(utf8);
            put(':');
        }

        void end() {
            if (!sorted) {
                sort();
            }
            put('}');
        }

        private void sort() {
            last().to = size;
            members.sort(BY_NAME);
            byte[] written = Arrays.copyOfRange(bytes, start, size);
            size = start;
            for (int i = 0; i < members.size(); i++) {
                Member member = members.get(i);
                if (i > 0) {
                    if (Arrays.equals(members.get(i - 1).name, member.name)) {
                        throw KeyFaults.malformed("a name occurs twice in one object or map");
                    }
                    put(',');
                }
                put(written, member.from - start, member.to - start);
            }
        }

        private Member last() {
            return members.get(members.size() - 1);
        }
    }

    private static final class Member {
        final byte[] name;
        final int from;
        int to;

        Member(byte[] name, int from) {
            this.name = name;
            this.from = from;
        }
    }
}
