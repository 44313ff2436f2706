/** What a read-only connection refuses, and what a production connection asks about. */
@NullMarked
package org.shardscope.app.workbench.guard;

import org.jspecify.annotations.NullMarked;
