package io.sleepsync.store;

import io.sleepsync.CursorGoneException;

/**
 * Where a feed's log stands.
 *
 * @param head the last number given; every change up to it is committed
 * @param floor cursors below this, except 0, are from before a reset
 * @param journalFloor journal entries up to this number are trimmed
 * @param generationFloor new ids start above this generation
 * @param epoch seeds revision hashes, and never changes
 * @param uuid identifies the log; a reset changes it
 * @param journaling who needs the journal, apart from {@code history}
 */
public record FeedState(
        long head,
        long floor,
        long journalFloor,
        long generationFloor,
        long epoch,
        String uuid,
        Journaling journaling) {

    /** The most that any reader of the journal asks for. */
    public enum Journaling {
        NONE,
        EFFECTIVE,
        /** Also writes that changed nothing. */
        POTENTIAL
    }

    public FeedState withHead(long newHead) {
        return new FeedState(newHead, floor, journalFloor, generationFloor, epoch, uuid, journaling);
    }

    /** Throws {@link CursorGoneException} unless this log can have given the cursor. */
    public void checkCursor(long since) {
        if (since > head) {
            throw new CursorGoneException("since=" + since + " is ahead of this feed, which ends at " + head
                    + ". Read again from since=0 and remove what is not listed.");
        }
        if (since != 0 && since < floor) {
            throw new CursorGoneException("since=" + since
                    + " is from before this feed was reset. Read again from since=0 and remove what is not listed.");
        }
    }

    /** As {@link #checkCursor}, and the journal entries after the cursor must still be there. 0 means the oldest. */
    public void checkJournalCursor(long since) {
        checkCursor(since);
        if (since != 0 && since < journalFloor) {
            throw new CursorGoneException("The history up to " + journalFloor + " is no longer kept, so since=" + since
                    + " would miss entries. Read again from since=0 for the history that is left.");
        }
    }
}
