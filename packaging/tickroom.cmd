@python "%~dp0tickroom" %*
