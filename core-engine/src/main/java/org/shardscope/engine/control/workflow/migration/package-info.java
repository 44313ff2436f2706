/** Online schema changes: a copy of the table with the new definition is filled, kept up to date, and swapped in. */
@NullMarked
package org.shardscope.engine.control.workflow.migration;

import org.jspecify.annotations.NullMarked;
