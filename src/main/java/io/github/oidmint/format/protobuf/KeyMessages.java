package io.github.oidmint.format.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import io.github.oidmint.Internal;
import io.github.oidmint.format.BadRecordException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads Protobuf keys. Only {@link Names} needs Protobuf's libraries. Faults are {@link BadRecordException}s. */
@Internal
public final class KeyMessages {
    private KeyMessages() {}

    /** The position after the message indexes that start at {@code from}. */
    public static int skipIndexes(byte[] bytes, int from) {
        WireReader in = new WireReader(bytes, from);
        long count = in.index();
        for (long step = 0; step != count; step++) {
            if (count < 0 || in.index() < 0) {
                throw WireReader.noMessage(from);
            }
        }
        return in.position();
    }

    /** Checks that all bytes from {@code from} on are whole fields. */
    public static void requireMessage(byte[] bytes, int from) {
        WireReader in = new WireReader(bytes, from);
        while (in.hasMore()) {
            in.skipValue(in.tag(), 1);
        }
    }

    /** The numbers of the fields that are written in a message which {@link #requireMessage} has accepted. */
    public static Set<Integer> numbersIn(byte[] message) {
        Set<Integer> numbers = new HashSet<>();
        WireReader in = new WireReader(message, 0);
        while (in.hasMore()) {
            int tag = in.tag();
            numbers.add(WireReader.number(tag));
            in.skipValue(tag, 1);
        }
        return numbers;
    }

    /** The full names and the field numbers of one schema's messages. Thread-safe. */
    public static final class Names {
        private final FileDescriptorProto file;

        public Names(String schema) {
            file = ProtoFile.parse(schema).outline();
        }

        /** The name of the message whose indexes, which {@link #skipIndexes} has accepted, start at {@code from}. */
        public String at(byte[] bytes, int from) {
            StringBuilder name = new StringBuilder(file.getPackage());
            for (DescriptorProto message : path(bytes, from)) {
                name.append(name.isEmpty() ? "" : ".").append(message.getName());
            }
            return name.toString();
        }

        /** The numbers of the fields that the same message declares, each with whether it holds text or bytes. */
        public SortedMap<Integer, Boolean> fieldNumbersAt(byte[] bytes, int from) {
            List<DescriptorProto> path = path(bytes, from);
            SortedMap<Integer, Boolean> areText = new TreeMap<>();
            for (FieldDescriptorProto field : path.get(path.size() - 1).getFieldList()) {
                areText.put(
                        field.getNumber(),
                        field.getType() == FieldDescriptorProto.Type.TYPE_STRING
                                || field.getType() == FieldDescriptorProto.Type.TYPE_BYTES);
            }
            return areText;
        }

        private List<DescriptorProto> path(byte[] bytes, int from) {
            WireReader in = new WireReader(bytes, from);
            long count = in.index();
            List<DescriptorProto> path = new ArrayList<>();
            List<DescriptorProto> choices = file.getMessageTypeList();
            // A count of 0 stands for the first message.
            for (long step = 0; step < Math.max(count, 1); step++) {
                long index = count == 0 ? 0 : in.index();
                if (index >= choices.size()) {
                    throw WireReader.noMessage(from);
                }
                DescriptorProto message = choices.get((int) index);
                path.add(message);
                choices = message.getNestedTypeList();
            }
            return path;
        }
    }
}
