/** Asking for the values of a statement's placeholders, and binding them. */
@NullMarked
package org.shardscope.app.workbench.parameters;

import org.jspecify.annotations.NullMarked;
