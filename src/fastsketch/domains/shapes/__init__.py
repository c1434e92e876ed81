"""The basic and arrow stencil shapes."""
