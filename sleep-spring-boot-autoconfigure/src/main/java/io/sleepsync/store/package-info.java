/** Our tables: migrations, locks, dialects, and reading and writing the logs. Internal. */
@NullMarked
package io.sleepsync.store;

import org.jspecify.annotations.NullMarked;
