package tex

var Unstyled = unstyled
