package io.sleepsync.store;

import org.jspecify.annotations.Nullable;

/** A reason not to start, shown by a failure analyzer together with its fix. */
public final class SetupException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    public SetupException(String problem, String fix) {
        this(problem, fix, null);
    }

    public SetupException(String problem, String fix, @Nullable Throwable cause) {
        super(problem + " " + fix, cause);
        this.problem = problem;
        this.fix = fix;
    }

    public String problem() {
        return problem;
    }

    public String fix() {
        return fix;
    }
}
