package io.github.oidmint.tools.deadletters;

/** What a resend does with a letter. */
enum Outcome {
    RESENT("is resent"),
    UNPROVEN("is resent because the file names it, though the input cannot show that no later record has its key"),
    SUPERSEDED("is passed over: the input has a later record with its key"),
    DUPLICATE("is passed over: an earlier letter holds the same record"),
    REPEATED("is passed over: its record was itself resent, for another application"),
    OVERTAKEN(
            "cannot go back: its record was itself resent, and could undo a later one with its key."
                    + " To send it all the same, name it in the file of --mended."
                    + " If it no longer waits, first copy it to the dead-letter topic's end with 'consume --records' and 'produce --records', and name the copy"),
    NO_ORIGIN("cannot go back: its headers do not say which topic and partition it came from"),
    NO_PARTITION("cannot go back: the topic or partition that it came from no longer exists"),
    TRUNCATED("cannot go back: it is truncated, and its original is gone from the input"),
    UNVERIFIABLE(
            "cannot go back: its original is gone from the input, so its key may have been updated or deleted since"),
    UNORDERED(
            "cannot go back: another partition has a record with its key, and their timestamps do not tell which is later"),
    REFUSED(
            "cannot go back: the input refuses it, as too large or for having no key."
                    + " Once that is corrected, make it wait again: copy it to the dead-letter topic's end with 'consume --records' and 'produce --records'");

    private final String words;

    Outcome(String words) {
        this.words = words;
    }

    boolean isSent() {
        return this == RESENT || this == UNPROVEN;
    }

    /** Whether there was no need to send the letter. */
    boolean isPassedOver() {
        return this == SUPERSEDED || this == DUPLICATE || this == REPEATED;
    }

    @Override
    public String toString() {
        return words;
    }
}
