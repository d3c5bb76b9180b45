package io.sleepsync.web;

/** Produces a response step by step, as its {@link Exchange} asks. Calls come one at a time, and must not block. */
interface Answer {

    /**
     * Sends, awaits or ends something. It is called only when the client has taken all that was sent.
     *
     * @return false if there is nothing to do until the exchange is signalled
     */
    boolean proceed();

    /** The client takes nothing more for now. */
    default void paused() {}

    /** The exchange is over, for whatever reason. */
    default void closed() {}
}
