/** The list of statements that were run. */
@NullMarked
package org.shardscope.app.workbench.history;

import org.jspecify.annotations.NullMarked;
