package io.github.oidmint.streams.setup;

import io.github.oidmint.format.debezium.TableColumns;
import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.registry.OneLine;
import io.github.oidmint.streams.ids.IdKind;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a format for tables asks of a route's other options. */
public final class TableRules {
    private TableRules() {}

    /** Why this route cannot run, in its own wording. */
    public static Optional<String> refusal(RouteConfig route, boolean hasKeyFormat) {
        return Optional.ofNullable(route.format() instanceof TableFormat ? mistake(route, hasKeyFormat) : null)
                .map(route.wording()::of);
    }

    private static @Nullable String mistake(RouteConfig route, boolean hasKeyFormat) {
        if (!route.idsGiven()) {
            return "With --format debezium the kind of id has no default. For a table with a primary key, choose --ids hash or --ids key. For one without, whose rows are only inserted, choose --ids classic.";
        }
        if (!referencedNamespaces(route).isEmpty() && route.ids() != IdKind.HASH) {
            return "A reference holds the hash id of the row that it refers to, so --references needs --ids hash, for this table and for those that it refers to.";
        }
        return hasKeyFormat
                ? "With --format debezium a key's value is that of its columns. Leave out --key-format."
                : null;
    }

    /** Holds the references to a namespace against the key of its table. A route needs no right to read that table. */
    static String parent(RouteConfig route, String namespace, Function<String, TableColumns> tables) {
        TableColumns parent;
        try {
            parent = tables.apply(namespace);
        } catch (RuntimeException e) {
            return "the key of %s is not checked, since it cannot be read: %s"
                    .formatted(namespace, OneLine.of(String.valueOf(e.getMessage())));
        }
        if (!parent.isKnown()) {
            return "the key of %s is not checked until a topic of that name shows it".formatted(namespace);
        }
        TableColumns own = ownColumns(route, tables);
        requireFits(route, namespace, parent, own);
        return "fits the key of %s, which is %s%s"
                .formatted(
                        namespace,
                        OneLine.of(String.join("+", parent.key())),
                        own.isKnown() ? "" : "; the types are compared once the input has a row");
    }

    /** An event that cannot be read becomes a dead letter, and must not keep the route from starting. */
    private static TableColumns ownColumns(RouteConfig route, Function<String, TableColumns> tables) {
        try {
            return tables.apply(route.inputTopic());
        } catch (RuntimeException unreadable) {
            return TableColumns.UNKNOWN;
        }
    }

    static void requireFits(RouteConfig route, String namespace, TableColumns parent, TableColumns own) {
        ((TableFormat) route.format()).requireFits(namespace, parent, own, namespace.equals(route.idNamespace()));
    }

    /** Whether this is the empty record that follows a delete in a table without a key. */
    public static boolean drops(RouteConfig route, byte @Nullable [] key, byte @Nullable [] value) {
        return key == null && value == null && route.format() instanceof TableFormat;
    }

    /** The namespaces of the hash ids that the route's documents refer to. */
    public static Set<String> referencedNamespaces(RouteConfig route) {
        return route.format() instanceof TableFormat table ? table.referencedNamespaces() : Set.of();
    }
}
