package io.sleepsync.jpa;

import io.sleepsync.capture.Capture;
import java.util.Iterator;

/**
 * Tells Hibernate's entity writes from other SQL by who prepares them: the text cannot, since an app's own SQL may be
 * the very same. It runs once per prepared write of a tracked table, so once for a whole batch.
 */
final class EntityStatements implements Capture.EntityWrites {

    private static final StackWalker STACK = StackWalker.getInstance();
    private static final String PREPARER = "org.hibernate.engine.jdbc.internal.MutationStatementPreparerImpl";

    /** Enough to get past a few layers of DataSource proxies. */
    private static final int FRAMES_TO_PREPARER = 32;

    private static final int FRAMES_TO_CAUSE = 24;

    @Override
    public boolean isPreparing(boolean oneColumn) {
        return STACK.walk(stack -> {
            Iterator<StackWalker.StackFrame> frames = stack.iterator();
            for (int i = 0; i < FRAMES_TO_PREPARER && frames.hasNext(); i++) {
                if (frames.next().getClassName().startsWith(PREPARER)) {
                    return !oneColumn || !forcesVersion(frames);
                }
            }
            return false;
        });
    }

    private static boolean forcesVersion(Iterator<StackWalker.StackFrame> frames) {
        for (int i = 0; i < FRAMES_TO_CAUSE && frames.hasNext(); i++) {
            if (frames.next().getMethodName().equals("forceVersionIncrement")) {
                return true;
            }
        }
        return false;
    }
}
