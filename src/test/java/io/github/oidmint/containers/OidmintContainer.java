package io.github.oidmint.containers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.model.Capability;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** A container of either image, as locked down as the manifests in {@code docker/}. It has started once it is healthy. */
final class OidmintContainer extends GenericContainer<OidmintContainer> {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    OidmintContainer(String image, String hostName, int memoryMiB) {
        super(image);
        withCreateContainerCmdModifier(create -> create.withHostName(hostName));
        // Short-lived JVMs are quicker without the optimizing compiler.
        withEnv("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        withEnv("OIDMINT_BOOTSTRAP_SERVER", "sandbox:9092");
        withTmpFs(Map.of("/tmp", "exec,mode=1777"));
        withCreateContainerCmdModifier(create -> create.getHostConfig()
                .withReadonlyRootfs(true)
                .withCapDrop(Capability.ALL)
                .withMemory((long) memoryMiB << 20));
        waitingFor(Wait.forHealthcheck().withStartupTimeout(PATIENCE));
    }

    /** The IP address by which other containers reach this one. */
    String address() {
        var networks = getCurrentContainerInfo().getNetworkSettings().getNetworks();
        return networks.values().iterator().next().getIpAddress();
    }

    /** Runs a script inside, which must succeed, and returns its standard output. */
    String sh(String script) {
        try {
            ExecResult result = execInContainer("sh", "-ec", script);
            assertThat(result.getExitCode()).as(result::getStderr).isZero();
            return result.getStdout().strip();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("Could not run " + script, e);
        }
    }

    /** Sends a signal such as {@code TERM}, and returns the exit code. */
    long endWith(String signal) {
        getDockerClient().killContainerCmd(getContainerId()).withSignal(signal).exec();
        await().atMost(PATIENCE).until(() -> !isRunning());
        return getCurrentContainerInfo().getState().getExitCodeLong();
    }
}
