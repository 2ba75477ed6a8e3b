package io.github.oidmint.app;

/** What one check found. The detail of a warning or a failure has the cure. */
public record Finding(Status status, String detail) {
    public enum Status {
        OK,
        WARNING,
        FAILED
    }

    public Finding {
        detail = Secrets.safeLine(detail);
    }

    static Finding ok(String detail) {
        return new Finding(Status.OK, detail);
    }

    static Finding warning(String detail) {
        return new Finding(Status.WARNING, detail);
    }
}
