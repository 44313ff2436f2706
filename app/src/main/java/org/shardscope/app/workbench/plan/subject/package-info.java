/** The statement that a plan is about, and whether running it could change anything. */
@NullMarked
package org.shardscope.app.workbench.plan.subject;

import org.jspecify.annotations.NullMarked;
