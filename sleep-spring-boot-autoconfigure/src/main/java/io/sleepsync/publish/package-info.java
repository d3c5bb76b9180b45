/** Turns recorded keys into numbered changes, and scans tables for what nobody recorded. Internal. */
@NullMarked
package io.sleepsync.publish;

import org.jspecify.annotations.NullMarked;
