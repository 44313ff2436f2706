/**
 * The copy-and-follow core. The binary log says only which rows changed. Those rows are then read from the source as
 * they are now and written in place of the target's, so any step can be repeated after a crash.
 */
@NullMarked
package org.shardscope.engine.control.workflow.copy;

import org.jspecify.annotations.NullMarked;
