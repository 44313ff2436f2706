/** Runs a plan with the operators of its subpackages. */
@NullMarked
package org.shardscope.engine.exec;

import org.jspecify.annotations.NullMarked;
