/** Records keys and scan requests in the app's own transaction, or by triggers. Internal. */
@NullMarked
package io.sleepsync.capture;

import org.jspecify.annotations.NullMarked;
