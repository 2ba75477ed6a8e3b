package io.github.oidmint.format.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import io.github.oidmint.format.Debezium;
import io.github.oidmint.format.Member;
import io.github.oidmint.format.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the {@link Shapes} marks of one message type's values. Connect's converter may wrap an optional value in a message,
 * as its field 1, and that is also where a map's entry has its key.
 *
 * @param schemaMarks those that all values have
 * @param deletedNumber of the field {@code __deleted}, or 0
 */
record MessageShape(int schemaMarks, int deletedNumber) {
    private static final byte[] WRAPPED_TRUE_TEXT = {0x0a, 4, 't', 'r', 'u', 'e'};
    private static final byte[] WRAPPED_TRUE_FLAG = {0x08, 1};
    private static final int FIRST_FIELD_DELIMITED = 0x0a;

    /** The function finds a field's type, if that is a message of the same file. */
    static MessageShape of(DescriptorProto message, Function<FieldDescriptorProto, Optional<DescriptorProto>> types) {
        int marks = 0;
        int deletedNumber = 0;
        for (FieldDescriptorProto field : message.getFieldList()) {
            Member member = Member.named(field.getName());
            Optional<DescriptorProto> type = member == Member.OTHER ? Optional.empty() : types.apply(field);
            marks = Shapes.add(marks, member, type.isPresent());
            if (member == Member.OP && field.getType() == FieldDescriptorProto.Type.TYPE_STRING) {
                marks |= Shapes.OP_CODE;
            }
            if (member == Member.SOURCE
                    && type.filter(source -> names(source).containsAll(List.of("connector", "version")))
                            .isPresent()) {
                marks |= Shapes.NAMES_CONNECTOR;
            }
            deletedNumber = member == Member.DELETED ? field.getNumber() : deletedNumber;
        }
        return new MessageShape(marks, deletedNumber);
    }

    static List<String> names(DescriptorProto message) {
        return message.getFieldList().stream()
                .map(FieldDescriptorProto::getName)
                .toList();
    }

    /** Steps over the value that follows a top-level tag, and returns its marks. */
    int skipValue(int tag, byte[] value, WireReader in) {
        boolean isDeletedField = WireReader.number(tag) == deletedNumber;
        if (WireReader.wireType(tag) != WireReader.LENGTH_DELIMITED) {
            int from = in.position();
            in.skipValue(tag, 1);
            return isDeletedField && in.position() == from + 1 && value[from] == 1 ? Shapes.DELETED : 0;
        }
        int from = in.skipDelimited();
        int to = in.position();
        if (isDeletedField
                && (Debezium.saysDeleted(value, from, to)
                        || is(WRAPPED_TRUE_TEXT, value, from, to)
                        || is(WRAPPED_TRUE_FLAG, value, from, to))) {
            return Shapes.DELETED;
        }
        // Packed numbers are the same bytes as the text.
        return Debezium.isUnavailable(value, from, to) || wrapsUnavailable(value, from, to) ? Shapes.UNAVAILABLE : 0;
    }

    private static boolean wrapsUnavailable(byte[] value, int from, int to) {
        if (to - from < 2 || value[from] != FIRST_FIELD_DELIMITED) {
            return false;
        }
        int length = value[from + 1];
        return length >= 0 && length <= to - from - 2 && Debezium.isUnavailable(value, from + 2, from + 2 + length);
    }

    private static boolean is(byte[] wanted, byte[] value, int from, int to) {
        return Arrays.equals(value, from, to, wanted, 0, wanted.length);
    }
}
