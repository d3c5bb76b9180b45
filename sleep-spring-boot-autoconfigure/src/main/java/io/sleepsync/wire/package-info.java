/** The CouchDB, SLEEP and triple formats, and the HTTP client. Internal. */
@NullMarked
package io.sleepsync.wire;

import org.jspecify.annotations.NullMarked;
