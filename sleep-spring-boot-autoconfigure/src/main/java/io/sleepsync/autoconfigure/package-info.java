/** Wiring, properties, health and metrics. Internal. */
@NullMarked
package io.sleepsync.autoconfigure;

import org.jspecify.annotations.NullMarked;
