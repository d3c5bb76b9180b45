/** The SPARQL proxy, a second source of journal entries. Internal. */
@NullMarked
package io.sleepsync.sparql;

import org.jspecify.annotations.NullMarked;
