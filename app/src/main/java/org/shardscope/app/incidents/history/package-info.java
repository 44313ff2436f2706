/** The file of what servers were doing, and the questions that it answers about any span of the last seven days. */
@NullMarked
package org.shardscope.app.incidents.history;

import org.jspecify.annotations.NullMarked;
