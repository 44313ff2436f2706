/** The colours of SQL text. */
@NullMarked
package org.shardscope.app.ui.syntax;

import org.jspecify.annotations.NullMarked;
