package io.github.oidmint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.config.Option;
import io.github.oidmint.config.Options;
import io.github.oidmint.config.Route;
import io.github.oidmint.config.ServiceConfig;
import io.github.oidmint.config.Settings;
import io.github.oidmint.config.StoredFormats;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.tools.files.read.JsonDocuments;
import io.github.oidmint.tools.files.read.KeyLine;
import io.github.oidmint.tools.files.read.UnreadableException;
import io.github.oidmint.tools.keys.Backup;
import io.github.oidmint.tools.keys.KeyFile;
import io.github.oidmint.tools.keys.KeyImport;
import io.github.oidmint.tools.keys.KeyMapReader;
import io.github.oidmint.tools.keys.KeySource;
import io.github.oidmint.tools.keys.OutputKeys;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "keys",
        description = "Look up a key's id, or export, import or make a route's key map.",
        subcommands = {
            KeysCommand.LookupCommand.class,
            KeysCommand.ExportCommand.class,
            KeysCommand.ImportCommand.class,
            KeysCommand.InitCommand.class
        })
final class KeysCommand {
    private interface KeysVerb extends Verb {
        @Override
        default List<Option<?>> options() {
            return ServiceConfig.OPTIONS;
        }

        @Override
        default boolean mustFinish(Settings settings) {
            return true;
        }
    }

    @Command(name = "lookup", description = "Print each key's id on a line. The line is empty if the key has no id.")
    static final class LookupCommand implements KeysVerb {
        @Parameters(paramLabel = "KEY", arity = "1..*", description = "The key's text, or {\"$base64\":\"...\"}.")
        private List<String> words = new ArrayList<>();

        @Override
        public int run(Settings settings, Console console) throws IOException {
            Route route = theRoute(settings);
            if (!route.config().ids().followsKeys()) {
                throw new ConfigException("Only key ids and hash ids belong to keys. Add the --ids that run has.");
            }
            List<byte[]> keys = new ArrayList<>();
            for (String word : words) {
                keys.add(bytesOf(word, keys.size() + 1));
            }
            List<Optional<String>> ids;
            try (ClusterClient cluster = connect(route)) {
                ids = new KeyMapReader(cluster, route).lookUp(keys);
            }
            for (int i = 0; i < ids.size(); i++) {
                console.out().println(ids.get(i).orElse(""));
                if (ids.get(i).isEmpty()) {
                    console.out().flush();
                    console.err().printf("Key %s of %s has no id.%n", i + 1, ids.size());
                }
            }
            return ids.contains(Optional.<String>empty()) ? 1 : 0;
        }

        private static byte[] bytesOf(String word, int number) throws IOException {
            // Java puts this for the bytes that the locale cannot decode, so the typed key is lost.
            if (word.contains("\uFFFD")) {
                throw new ConfigException(
                        "Key %s is not text in this locale. Set LC_ALL=C.UTF-8, or write it as {\"$base64\":\"...\"}."
                                .formatted(number));
            }
            byte[] text = word.getBytes(UTF_8);
            Optional<byte[]> spelled =
                    JsonDocuments.compact(text).filter(json -> new String(json, UTF_8).startsWith("{\"$base64\":"));
            try {
                return spelled.isPresent() ? KeyLine.key(spelled.get()) : text;
            } catch (UnreadableException e) {
                throw new ConfigException("Cannot read key %s: %s".formatted(number, e.getMessage()));
            }
        }
    }

    @Command(
            name = "export",
            description = "Print the key map as JSON lines of key and id. This works while the route runs.")
    static final class ExportCommand implements KeysVerb {
        @Override
        public int run(Settings settings, Console console) {
            Route route = theKeyRoute(settings);
            AtomicLong read = new AtomicLong();
            AtomicLong printed = new AtomicLong();
            try (ClusterClient cluster = connect(route)) {
                KeyMapReader map = new KeyMapReader(cluster, route);
                console.beside(Console.STDOUT).showing(() -> "Read " + read + " records; printed " + printed, () -> {
                    map.export(read::incrementAndGet, line -> {
                        console.out().println(line);
                        printed.incrementAndGet();
                    });
                    return map;
                });
            }
            console.requireOutputWritten();
            console.err().println("Exported " + printed + " key(s).");
            return 0;
        }
    }

    @Command(name = "import", description = "Fill a missing or empty key map, while the route is stopped.")
    static final class ImportCommand implements KeysVerb {
        @Parameters(paramLabel = "FILE", arity = "0..1", description = "JSON lines of key and id; - is standard input.")
        private String path = "";

        @Override
        public List<Option<?>> options() {
            return runOptionsAnd(Options.MAP_PARTITIONS, Options.FROM_OUTPUT, Options.PARTIAL);
        }

        @Override
        public int run(Settings settings, Console console) throws IOException {
            if (path.isEmpty() && !settings.get(Options.FROM_OUTPUT)) {
                throw new ConfigException("Give a FILE, --from-output, or both.");
            }
            Route route = theKeyRoute(settings);
            if (path.isEmpty()) {
                return fill(route, settings, console, cluster -> output(cluster, route, settings, console));
            }
            if (path.equals("-")) {
                KeyFile lines = new KeyFile("standard input", console.in(), route.config());
                return fill(route, settings, console.beside(Console.STDIN), lines);
            }
            try (InputStream in = new BufferedInputStream(new FileInputStream(path), 1 << 16)) {
                return fill(route, settings, console, new KeyFile(path, in, route.config()));
            } catch (FileNotFoundException e) {
                throw new ConfigException("Cannot open %s. Check the path.".formatted(e.getMessage()));
            }
        }

        private OutputKeys output(ClusterClient cluster, Route route, Settings settings, Console console) {
            return new OutputKeys(
                    cluster,
                    route.config(),
                    StoredFormats.ofOutput(route.isNamed() ? settings.ofRoute(route.name()) : settings),
                    settings.get(Options.PARTIAL),
                    line -> {
                        console.clearProgress();
                        console.err().println(line);
                    });
        }

        private int fill(Route route, Settings settings, Console console, KeyFile file) {
            boolean fromOutput = settings.get(Options.FROM_OUTPUT);
            return fill(
                    route,
                    settings,
                    console,
                    cluster -> settings.get(Options.PARTIAL) && !fromOutput
                            ? file
                            : new Backup(file, output(cluster, route, settings, console), fromOutput));
        }

        private static int fill(
                Route route, Settings settings, Console console, Function<ClusterClient, KeySource> source) {
            try (ClusterClient cluster = connect(route)) {
                KeyImport work = new KeyImport(cluster, route, partitions(settings));
                console.showing(work::progress, () -> {
                    work.fill(source.apply(cluster));
                    return work;
                });
                console.err().println(work.summary());
            }
            return 0;
        }
    }

    @Command(name = "init", description = "Make an empty key map, so that every key gets a new id.")
    static final class InitCommand implements KeysVerb {
        @Override
        public List<Option<?>> options() {
            return runOptionsAnd(Options.MAP_PARTITIONS);
        }

        @Override
        public int run(Settings settings, Console console) {
            Route route = theKeyRoute(settings);
            try (ClusterClient cluster = connect(route)) {
                KeyImport work = new KeyImport(cluster, route, partitions(settings));
                work.init();
                console.err().println(work.summary());
            }
            return 0;
        }
    }

    private static List<Option<?>> runOptionsAnd(Option<?>... more) {
        return Stream.concat(Stream.of(more), ServiceConfig.OPTIONS.stream()).toList();
    }

    private static OptionalInt partitions(Settings settings) {
        return settings.find(Options.MAP_PARTITIONS).stream()
                .mapToInt(count -> count)
                .findFirst();
    }

    private static Route theRoute(Settings settings) {
        List<Route> routes = ServiceConfig.of(settings).routes();
        if (routes.size() > 1) {
            throw new ConfigException("This verb works on one route. Add --route with one of %s."
                    .formatted(
                            String.join(", ", routes.stream().map(Route::name).toList())));
        }
        return routes.get(0);
    }

    private static Route theKeyRoute(Settings settings) {
        Route route = theRoute(settings);
        if (!route.config().hasKeyIds()) {
            throw Route.withName(route.name(), new ConfigException("Only key ids have a key map. Add --ids key."));
        }
        return route;
    }

    private static ClusterClient connect(Route route) {
        return ClusterClient.connect(route.streams().given());
    }
}
