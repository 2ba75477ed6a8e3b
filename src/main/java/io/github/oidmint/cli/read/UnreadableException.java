package io.github.oidmint.cli.read;

/** A fault in a file. The message has cause and cure, but none of the document's values. */
final class UnreadableException extends RuntimeException {
    UnreadableException(String message) {
        super(message, null, false, false);
    }

    static UnreadableException tooLarge() {
        return new UnreadableException(
                "the document is over the limit of %s MiB. Split it.".formatted(Documents.MAX_BYTES >> 20));
    }
}
