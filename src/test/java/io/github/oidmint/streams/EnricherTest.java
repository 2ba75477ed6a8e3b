package io.github.oidmint.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.Warnings;
import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.streams.setup.KeyFormatDecision;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.TopicLimits;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;

class EnricherTest {
    private static Oidmint route() {
        return Oidmint.of(JsonFormat.hex()).inputTopic("in").outputTopic("out");
    }

    private static List<String> warningsAfter(Oidmint builder, String document, byte[] tombstonesKey) {
        List<String> told = new ArrayList<>();
        Warnings warnings = new Warnings(told::add);
        RouteConfig route = builder.routeConfig();
        Enricher enricher = Enricher.standalone(
                route,
                KeyFormatDecision.unrecorded(route),
                ObjectIdGenerator.shared(Node.of("app", 1)),
                TopicLimits.of(null),
                () -> warnings);
        enricher.enrich(new Record<>(new byte[] {'k'}, document.getBytes(UTF_8), 1), null, 1);
        assertThat(enricher.enrich(new Record<>(tombstonesKey, null, 1), null, 1))
                .isNotNull();
        return told;
    }

    @Test
    void aTombstoneAfterANewIdWarnsUnlessTheUserHasChosenClassicIds() {
        byte[] key = {'k'};

        assertThat(warningsAfter(route(), "{}", key))
                .singleElement()
                .asString()
                .contains("[tombstones-miss]", "keyIds() or hashIds(), or add classicIds()");
        assertThat(warningsAfter(route().classicIds(), "{}", key)).isEmpty();
        assertThat(warningsAfter(route(), "{\"_id\":\"k\"}", key)).isEmpty();
        assertThat(warningsAfter(route(), "{}", null)).isEmpty();
    }
}
