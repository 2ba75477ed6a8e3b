package io.github.oidmint.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.github.oidmint.SetupException;
import io.github.oidmint.config.Option;
import io.github.oidmint.config.Options;
import io.github.oidmint.config.Secrets;
import io.github.oidmint.config.Settings;
import io.github.oidmint.config.StoredFormats;
import io.github.oidmint.format.key.KeyOptions;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.tools.deadletters.Backlog;
import io.github.oidmint.tools.deadletters.MendedFile;
import io.github.oidmint.tools.deadletters.OffsetCommitter;
import io.github.oidmint.tools.deadletters.ReasonCounts;
import io.github.oidmint.tools.deadletters.Resend;
import io.github.oidmint.tools.files.RecordPrinter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "dead-letters",
        description = "Count dead letters, send them back, or mark them as dealt with.",
        subcommands = {
            DeadLettersCommand.ListCommand.class,
            DeadLettersCommand.ResendCommand.class,
            DeadLettersCommand.SkipCommand.class
        })
final class DeadLettersCommand {
    private interface DeadLettersVerb extends Verb {
        int run(ClusterClient cluster, String topic, Settings settings, Console console);

        @Override
        default int run(Settings settings, Console console) {
            String topic = settings.get(Options.TOPIC);
            try (ClusterClient cluster = ClusterClient.connect(settings.kafka())) {
                return run(cluster, topic, settings, console);
            }
        }

        @Override
        default boolean mustFinish(Settings settings) {
            return true;
        }
    }

    @Command(
            name = "list",
            description =
                    "Count the dead letters that were neither resent nor skipped, by reason and input topic. With --records, print them for mending.")
    static final class ListCommand implements DeadLettersVerb {
        @Override
        public List<Option<?>> options() {
            return List.of(
                    Options.BOOTSTRAP_SERVER, Options.TOPIC, Options.JSON, Options.RECORDS, Options.LETTERS_FROM);
        }

        @Override
        public int run(ClusterClient cluster, String topic, Settings settings, Console console) {
            Backlog backlog = Backlog.of(
                    cluster, topic, settings.find(Options.LETTERS_FROM).orElse(null));
            backlog.retentionWarning().or(backlog::expiredOffsetsWarning).ifPresent(console.err()::println);
            backlog.startNotice().ifPresent(console.err()::println);
            if (settings.get(Options.RECORDS)) {
                return printRecords(backlog, console);
            }
            List<ReasonCounts.Row> rows = count(backlog, console).rows();
            rows.forEach(row -> console.out().println(settings.get(Options.JSON) ? json(row) : text(row)));
            if (rows.isEmpty() && !settings.get(Options.JSON)) {
                console.err().println("No letter waits in " + topic + ".");
            }
            return 0;
        }

        private static int printRecords(Backlog backlog, Console console) {
            long heldBack = backlog.forEachToMend(letter -> console.out().println(RecordPrinter.exactLine(letter)));
            if (console.out().checkError()) {
                throw new SetupException(
                        "Cannot write to standard output, so letters are missing there. Redirect it to a file on a disk that has room.");
            }
            if (heldBack > 0) {
                console.err()
                        .println(
                                "Left out %s letter(s) that are repeated or overtaken, which a resend holds back. To send one all the same, take its line from 'consume --records'."
                                        .formatted(heldBack));
            }
            return 0;
        }

        private static String json(ReasonCounts.Row row) {
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("reason", StringUtils.defaultIfEmpty(row.reason(), null))
                    .put("topic", StringUtils.defaultIfEmpty(row.topic(), null))
                    .put("count", row.count())
                    .put("first", row.first().toString())
                    .put("last", row.last().toString())
                    .put("message", StringUtils.defaultIfEmpty(row.message(), null))
                    .toString();
        }

        private static String text(ReasonCounts.Row row) {
            return "%s %s from %s, %s to %s\n    %s"
                    .formatted(
                            row.count(),
                            shown(row.reason(), "with no reason"),
                            shown(row.topic(), "no known topic"),
                            row.first().truncatedTo(ChronoUnit.SECONDS),
                            row.last().truncatedTo(ChronoUnit.SECONDS),
                            shown(row.message(), "There is no message. Is this a dead-letter topic?"));
        }

        private static String shown(String header, String ifMissing) {
            return header.isEmpty() ? ifMissing : Secrets.safeLine(header);
        }
    }

    @Command(name = "resend", description = "Send each waiting dead letter back to its input topic, exactly once.")
    static final class ResendCommand implements DeadLettersVerb {
        @Override
        public List<Option<?>> options() {
            return List.of(
                    Options.BOOTSTRAP_SERVER,
                    Options.TOPIC,
                    Options.MENDED,
                    Options.DRY_RUN,
                    Options.LETTERS_FROM,
                    Options.SCHEMA_REGISTRY_URL);
        }

        @Override
        public int run(ClusterClient cluster, String topic, Settings settings, Console console) {
            OffsetSpec startFrom = settings.find(Options.LETTERS_FROM).orElse(null);
            MendedFile mended =
                    settings.find(Options.MENDED).map(MendedFile::read).orElse(null);
            if (settings.get(Options.DRY_RUN)) {
                return resend(cluster, Backlog.of(cluster, topic, startFrom), null, mended, settings, console);
            }
            try (OffsetCommitter committer = new OffsetCommitter(cluster, settings.kafka(), topic, startFrom)) {
                return resend(cluster, committer.backlog(), committer, mended, settings, console);
            }
        }

        private static int resend(
                ClusterClient cluster,
                Backlog backlog,
                @Nullable OffsetCommitter committer,
                @Nullable MendedFile mended,
                Settings settings,
                Console console) {
            KeyOptions keys = StoredFormats.ofAnyKeys(settings);
            Resend resend = new Resend(cluster, backlog, committer, keys, line -> report(line, console));
            try (resend) {
                return console.showing(resend::progress, () -> {
                            if (mended != null) {
                                resend.mend(mended);
                            }
                            return resend.run();
                        })
                        ? 0
                        : 1;
            } finally {
                console.err().println(resend.summary());
            }
        }

        private static void report(String line, Console console) {
            console.clearProgress();
            console.out().println(line);
            if (console.out().checkError()) {
                throw new SetupException(
                        "Cannot write to standard output, so you would not learn which letters are not resent. Run the resend again, with its output redirected to a file.");
            }
        }
    }

    @Command(
            name = "skip",
            description =
                    "Mark all waiting dead letters as dealt with, so that no resend sends them. They stay in the topic.")
    static final class SkipCommand implements DeadLettersVerb {
        @Override
        public List<Option<?>> options() {
            return List.of(Options.BOOTSTRAP_SERVER, Options.TOPIC);
        }

        @Override
        public int run(ClusterClient cluster, String topic, Settings settings, Console console) {
            try (OffsetCommitter committer = new OffsetCommitter(cluster, settings.kafka(), topic, null)) {
                committer.backlog().retentionWarning().ifPresent(console.err()::println);
                long letters = count(committer.backlog(), console).count();
                committer.commitEndOffsets();
                console.err().println("Skipped " + letters + " letter(s).");
            }
            return 0;
        }
    }

    private static ReasonCounts count(Backlog backlog, Console console) {
        ReasonCounts counts = new ReasonCounts();
        return console.showing(() -> "Counting letters: " + counts.count(), () -> counts.read(backlog));
    }
}
