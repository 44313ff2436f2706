/** What a form holds and what its dialog says, with no control. */
@NullMarked
package org.shardscope.app.ui.form;

import org.jspecify.annotations.NullMarked;
