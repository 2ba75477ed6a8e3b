package io.github.oidmint;

/**
 * Something around oidmint is set up wrongly, such as a missing topic or a refused password, so trying again will not
 * help. The message names the cause and the cure, and holds no secret and no document content.
 */
public final class SetupException extends RuntimeException {
    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, Throwable cause) {
        super(message, cause);
    }
}
