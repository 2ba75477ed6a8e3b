package io.github.oidmint.format.avro;

import io.github.oidmint.Internal;
import java.util.List;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;

/** Parses schemas as a registry does, which takes names and defaults that Avro would refuse. */
@Internal
public final class LenientParser {
    private LenientParser() {}

    /** The schema, or a {@link SchemaParseException} if the text is not one. */
    public static Schema parse(String text) {
        return parse(text, List.of());
    }

    /** The same for a schema that uses types from others, each of which comes after those that it uses itself. */
    public static Schema parse(String text, List<String> referenced) {
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        try {
            referenced.forEach(parser::parse);
            return parser.parse(text);
        } catch (SchemaParseException e) {
            throw e;
        } catch (RuntimeException e) {
            // The parser reports some mistakes with whatever exception it runs into.
            SchemaParseException invalid = new SchemaParseException(String.valueOf(e.getMessage()));
            invalid.initCause(e);
            throw invalid;
        }
    }
}
