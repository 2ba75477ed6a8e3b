package io.github.oidmint.tools.check;

import io.github.oidmint.SetupException;
import io.github.oidmint.Warning;
import io.github.oidmint.Warnings;
import io.github.oidmint.claim.ClaimTopic;
import io.github.oidmint.config.Diagnosis;
import io.github.oidmint.config.Route;
import io.github.oidmint.config.Secrets;
import io.github.oidmint.config.ServiceConfig;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.registry.RegistryUnavailableException;
import io.github.oidmint.service.Preflight;
import io.github.oidmint.streams.setup.Finding;
import io.github.oidmint.streams.setup.Plan;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** What {@code check} prints of one route: the plan that {@code run} would apply, the claim topic, and a sample of the input. */
public final class CheckReport {
    /** How a line of the report turned out. */
    public enum Status {
        OK,
        WARNING,
        FAILED
    }

    /** The detail of a warning or a failure has the cure. */
    public record Line(Status status, String subject, String detail) {}

    private final Consumer<Line> reader;
    private boolean passed = true;

    private CheckReport(Consumer<Line> reader) {
        this.reader = reader;
    }

    /** Makes every check that can be made. Returns whether none failed. */
    public static boolean make(ServiceConfig service, Route route, Consumer<Line> reader) {
        CheckReport report = new CheckReport(reader);
        report.check(service, route);
        return report.passed;
    }

    private void check(ServiceConfig service, Route route) {
        try (ClusterClient cluster = ClusterClient.connect(route.streams().given())) {
            Plan plan = mustWait(service, route, cluster) ? null : Preflight.plan(service, route, cluster);
            if (plan == null) {
                Preflight.registry(route).ifPresent(this::add);
            } else {
                plan.findings().forEach(this::add);
            }
            if (route.equals(service.claimant().orElse(service.routes().get(0)))) {
                Topic input =
                        plan == null ? null : plan.topics().get(route.config().inputTopic());
                add(Finding.of("claim topic", () -> claimTopic(service, cluster, input)));
            }
            if (passed && plan != null) {
                sample(route, plan, cluster);
            }
        } catch (InterruptException stopping) {
            throw stopping;
        } catch (RuntimeException e) {
            add(new Finding.Failed("broker", e));
            Preflight.registry(route).ifPresent(this::add);
        }
    }

    /** Waiting is no failure, since {@code run} would start. But the name may be a typing mistake. */
    private boolean mustWait(ServiceConfig service, Route route, ClusterClient cluster) {
        List<String> missing;
        try {
            missing = Preflight.missing(service.awaitedTopics(route), cluster);
        } catch (SetupException denied) {
            // The plan names the permission, among all else that it finds.
            return false;
        }
        for (String topic : missing) {
            add(
                    Status.WARNING,
                    topic.equals(route.config().inputTopic()) ? "input topic" : "awaited topic",
                    "%s does not exist yet. The route will wait for it, and make its other checks then. If it should exist by now, check its name."
                            .formatted(topic));
        }
        return !missing.isEmpty();
    }

    private void sample(Route route, Plan plan, ClusterClient cluster) {
        try {
            Line line = InputSample.check(route, plan, cluster, warningsOn(InputSample.SUBJECT));
            add(line.status(), line.subject(), line.detail());
        } catch (SetupException | RegistryUnavailableException | ApiException e) {
            add(new Finding.Failed(InputSample.SUBJECT, e));
        }
    }

    private String claimTopic(ServiceConfig service, ClusterClient cluster, @Nullable Topic input) {
        if (service.claimant().isEmpty()) {
            return "not needed for these ids";
        }
        Warnings warnings = warningsOn("claim topic");
        if (service.claimTopic().isEmpty()) {
            warnings.raise(Warning.NO_CLAIM);
            return "not used";
        }
        ClaimTopic topic = new ClaimTopic(cluster, service.claimTopic().get());
        boolean exists = topic.check(input);
        return topic.name() + (exists ? " keeps every claim" : " is missing; run creates it");
    }

    private void add(Finding finding) {
        if (finding instanceof Finding.Ok ok) {
            add(Status.OK, ok.subject(), ok.detail());
        } else if (finding instanceof Finding.Warned warned) {
            warned.raise(warningsOn(warned.subject()));
        } else if (finding instanceof Finding.Failed failed) {
            add(Status.FAILED, failed.subject(), Diagnosis.of(failed.failure()).message());
        }
    }

    private Warnings warningsOn(String subject) {
        return new Warnings(text -> add(Status.WARNING, subject, text));
    }

    private void add(Status status, String subject, String detail) {
        passed &= status != Status.FAILED;
        reader.accept(new Line(status, subject, Secrets.safeLine(detail)));
    }
}
