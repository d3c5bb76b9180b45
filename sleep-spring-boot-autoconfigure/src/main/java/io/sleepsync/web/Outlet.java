package io.sleepsync.web;

import jakarta.servlet.ServletOutputStream;

/** The way to one client. */
interface Outlet {

    /** Whether one write or flush is allowed now. After a no, the exchange is signalled when that changes. */
    boolean isReady();

    ServletOutputStream stream();

    /** Hands the request back to the container. */
    void complete();

    /** Hands it back unfinished, in a way that the client sees as a failure. */
    void breakOff();
}
