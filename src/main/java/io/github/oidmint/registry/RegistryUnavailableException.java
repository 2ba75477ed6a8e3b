package io.github.oidmint.registry;

import org.jspecify.annotations.Nullable;

/** The registry is down, slow or throttling. The same call may succeed later, so the record waits. */
public final class RegistryUnavailableException extends RuntimeException {
    /** The message reaches logs, so it must hold no secret. */
    public RegistryUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
