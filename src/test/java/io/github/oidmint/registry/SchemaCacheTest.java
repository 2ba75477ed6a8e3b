package io.github.oidmint.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class SchemaCacheTest {
    private static final String UNKNOWN = "unknown";

    // Close to overflow, as System.nanoTime() may be.
    private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1);
    private final List<Integer> loads = new ArrayList<>();
    private IntFunction<String> registry = id -> id < 0 ? UNKNOWN : "schema " + id;
    private final SchemaCache<String> cache = new SchemaCache<>(this::load, UNKNOWN::equals, nanos::get);

    @Test
    void aKnownIdIsLoadedOnce() {
        assertThat(get(1)).isEqualTo("schema 1");
        nanos.addAndGet(1000 * SchemaCache.UNKNOWN_FOR.toNanos());
        assertThat(get(1)).isEqualTo("schema 1");
        assertThat(loads).containsExactly(1);
    }

    @Test
    void anUnknownIdIsRememberedForTwoSeconds() {
        assertThat(get(-1)).isEqualTo(UNKNOWN);
        registry = id -> "registered since";
        nanos.addAndGet(1_999_999_999);
        assertThat(get(-1)).isEqualTo(UNKNOWN);
        nanos.incrementAndGet();
        assertThat(get(-1)).isEqualTo("registered since");
    }

    @Test
    void aFailureIsNotRemembered() {
        RuntimeException outage = new RegistryUnavailableException("503", null);
        registry = id -> {
            throw outage;
        };
        assertThatThrownBy(() -> get(1)).isSameAs(outage);
        registry = id -> "back";
        assertThat(get(1)).isEqualTo("back");
    }

    @Test
    void holdsAThousandIdsAndNoMore() {
        for (int i = 0; i < 2000; i++) {
            get(i % 1000);
        }
        assertThat(loads).hasSize(1000);
        for (int i = 1000; i >= 0; i--) {
            get(i);
        }
        assertThat(loads).hasSizeGreaterThan(1001);
    }

    @Test
    void unknownIdsAreBoundedTooAndDoNotPushOutKnownOnes() {
        get(1);
        for (int id = -1; id > -5000; id--) {
            get(id);
        }
        loads.clear();
        get(1);
        get(-1);
        assertThat(loads).containsExactly(-1);
    }

    @Test
    void aSlowLoadHoldsUpNeitherHitsNorOtherLoads() {
        get(1);
        CompletableFuture<String> asked = new CompletableFuture<>();
        CompletableFuture<String> answer = new CompletableFuture<>();
        registry = id -> id == 2 && asked.complete("") ? answer.join() : "schema " + id;
        CompletableFuture<String> slow = CompletableFuture.supplyAsync(() -> get(2));
        asked.join();

        assertThat(get(1)).isEqualTo("schema 1");
        assertThat(get(3)).isEqualTo("schema 3");

        answer.complete("at last");
        assertThat(slow.join()).isEqualTo("at last");
    }

    private String get(int id) {
        return cache.get(new SchemaId.Numeric(id));
    }

    private String load(SchemaId id) {
        int number = ((SchemaId.Numeric) id).id();
        loads.add(number);
        return registry.apply(number);
    }
}
