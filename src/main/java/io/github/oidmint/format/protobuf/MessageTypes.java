package io.github.oidmint.format.protobuf;

import static io.github.oidmint.format.confluent.UnusableSchemaException.unsupported;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Shapes;
import io.github.oidmint.format.confluent.FramedSplicer;
import io.github.oidmint.format.confluent.InputSchema;
import io.github.oidmint.format.confluent.OutputSchema;
import io.github.oidmint.registry.OneLine;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The messages of one schema, among which a value's indexes choose. Only the chosen one gains the id's field. */
final class MessageTypes implements FramedSplicer.Payloads {
    /** The heap that the parsed file takes for each character of its own text. Imports are not parsed. */
    private static final int BYTES_PER_CHAR = 10;

    /** For a message's descriptor, and for its splice once a value has named it. */
    private static final int BYTES_PER_MESSAGE = 1024;

    private final InputSchema input;
    private final NewField newField;
    private final SchemaRegistry registry;
    private final String topic;
    private final Shapes shapes;
    private final ProtoFile file;
    private final Node[] topLevel;

    MessageTypes(InputSchema input, NewField newField, SchemaRegistry registry, String topic, Shapes shapes) {
        this.input = input;
        this.newField = newField;
        this.registry = registry;
        this.topic = topic;
        this.shapes = shapes;
        this.file = ProtoFile.parse(input.stored().text());
        this.topLevel = nodes(file.outline().getMessageTypeList(), null);
        if (topLevel.length == 0) {
            throw unsupported("defines no message of its own. Produce with the schema that defines it.");
        }
    }

    @Override
    public Document check(byte[] value, int start) {
        WireReader in = new WireReader(value, start);
        return select(in).check(value, start, in.position(), value, in);
    }

    @Override
    public Document checkBare(byte[] value, byte[] header, int prefixEnd) {
        WireReader in = new WireReader(header, prefixEnd);
        return select(in).check(header, prefixEnd, in.position(), value, new WireReader(value, 0));
    }

    @Override
    public long heapBytes() {
        return Character.BYTES * input.chars()
                + BYTES_PER_CHAR * (long) input.stored().text().length()
                + BYTES_PER_MESSAGE * count(topLevel);
    }

    private static long count(Node[] nodes) {
        return Arrays.stream(nodes).mapToLong(node -> 1 + count(node.nested)).sum();
    }

    /** Reads a count and that many indexes. A count of 0 stands for the first message. */
    private MessageSplice select(WireReader in) {
        int start = in.position();
        long count = in.index();
        Node node = topLevel[0];
        Node[] choices = topLevel;
        for (long step = 0; step != count; step++) {
            long index = count < 0 ? -1 : in.index();
            if (index < 0 || index >= choices.length) {
                throw WireReader.noMessage(start);
            }
            node = choices[(int) index];
            choices = node.nested;
        }
        return node.splice();
    }

    private Node[] nodes(List<DescriptorProto> messages, @Nullable Node parent) {
        Node[] nodes = new Node[messages.size()];
        for (int index = 0; index < nodes.length; index++) {
            nodes[index] = new Node(messages.get(index), parent, index);
        }
        return nodes;
    }

    /** One message, which is looked at when a value first names it. */
    private final class Node {
        private final DescriptorProto message;
        private final @Nullable Node parent;
        private final int index;
        private final Node[] nested;
        private volatile @Nullable MessageSplice splice;

        Node(DescriptorProto message, @Nullable Node parent, int index) {
            this.message = message;
            this.parent = parent;
            this.index = index;
            this.nested = nodes(message.getNestedTypeList(), this);
        }

        MessageSplice splice() {
            MessageSplice known = splice;
            if (known == null) {
                known = prepare();
                splice = known;
            }
            return known;
        }

        private MessageSplice prepare() {
            MessageShape shape = MessageShape.of(message, this::typeOf);
            for (FieldDescriptorProto field : message.getFieldList()) {
                if (field.getName().equals(newField.name())) {
                    IdField declared = IdField.declared(
                            field,
                            message,
                            typeOf(field).map(MessageShape::names).orElse(List.of()));
                    return new MessageSplice(declared, shape, shapes, output(input.stored()::text), null);
                }
            }
            return new MessageSplice(
                    IdField.added(newField.number()),
                    shape,
                    shapes,
                    output(() -> file.withField(path(), newField)),
                    refusal());
        }

        /** The nearest message with the simple name of the field's type: within this one, or in a scope around it. */
        private Optional<DescriptorProto> typeOf(FieldDescriptorProto field) {
            String name = field.getTypeName().substring(field.getTypeName().lastIndexOf('.') + 1);
            return named(name, nested).or(() -> parent == null ? named(name, topLevel) : parent.typeOf(field));
        }

        private Optional<DescriptorProto> named(String name, Node[] nodes) {
            return Arrays.stream(nodes)
                    .map(node -> node.message)
                    .filter(type -> type.getName().equals(name))
                    .findFirst();
        }

        /** Why the message cannot gain the field, if so. */
        private @Nullable RuntimeException refusal() {
            String subject = "The message " + OneLine.of(fullName());
            if (message.getOptions().getMapEntry()) {
                return new BadRecordException(
                        Reason.UNSUPPORTED_SCHEMA,
                        subject + " is a map's entry, which takes no third field. Send a message of your own.");
            }
            if (!newField.numberIsFreeIn(message)) {
                return new SetupException(subject + " uses or reserves the field number " + newField.number()
                        + ". Choose a free one for the id with --id-number, or withIdNumber in the library.");
            }
            if (!newField.nameIsFreeIn(message, file.isProto2())) {
                return new BadRecordException(
                        Reason.UNSUPPORTED_SCHEMA,
                        subject + " cannot gain the field " + newField.name() + ": that name is reserved or taken, "
                                + "or another field has the same JSON name. Choose another with --id-field.");
            }
            // A descriptor has its oneofs spelled out, and the derived one renames this one.
            if (file instanceof TextFile && newField.meetsMadeUpOneofIn(message, file.isProto2())) {
                return new SetupException(
                        subject + " has an optional field that Confluent's registry gives a oneof named "
                                + newField.name()
                                + ", like the id's field, so consumers such as Python's would refuse the output's schema. Choose another name, like oid, with --id-field.");
            }
            return null;
        }

        private OutputSchema output(Supplier<String> text) {
            RegistrySchema stored = input.stored();
            return new OutputSchema(
                    registry,
                    topic,
                    fullName(),
                    () -> input.copyMetadataAndRulesTo(
                            RegistrySchema.of(stored.type(), text.get()).withReferences(stored.references())));
        }

        private List<Integer> path() {
            List<Integer> path = parent == null ? new ArrayList<>() : parent.path();
            path.add(index);
            return path;
        }

        private String fullName() {
            String scope = parent == null ? file.outline().getPackage() : parent.fullName();
            return scope.isEmpty() ? message.getName() : scope + "." + message.getName();
        }
    }
}
