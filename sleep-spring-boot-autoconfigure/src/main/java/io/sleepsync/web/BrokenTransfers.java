package io.sleepsync.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;

/**
 * Has the container cut the connection of an answer that cannot be finished, so that no client takes a part for the
 * whole. The servlet API's only means to that is an exception after the status has gone out. This filter comes first,
 * where nothing of the app can catch it.
 */
public final class BrokenTransfers implements Filter {

    private static final String MARK = BrokenTransfers.class.getName();

    static void mark(ServletRequest request) {
        request.setAttribute(MARK, true);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        // Tomcat would otherwise add the app's error page to the rows.
        if (request.getAttribute(MARK) == null) {
            chain.doFilter(request, response);
        }
        DispatcherType dispatch = request.getDispatcherType();
        if (request.getAttribute(MARK) != null
                && (dispatch == DispatcherType.REQUEST || dispatch == DispatcherType.ASYNC)) {
            IOException cut = new IOException("A feed's answer was broken off, at shutdown or after a failure.");
            // The container logs it, and where it was thrown tells nobody anything.
            cut.setStackTrace(new StackTraceElement[0]);
            throw cut;
        }
    }
}
