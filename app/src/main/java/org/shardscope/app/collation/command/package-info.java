/** The {@code collate} commands. */
@NullMarked
package org.shardscope.app.collation.command;

import org.jspecify.annotations.NullMarked;
