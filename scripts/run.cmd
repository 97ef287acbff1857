@echo off
rem Set up whatever is missing, then run `operate` with these arguments.
setlocal
set "OPERATE_SETUP=%~dp0prepare.py"
set PYTHON="%~dp0..\.venv\Scripts\python.exe"
if exist %PYTHON% goto prepare
set PYTHON=py -3
%PYTHON% --version >nul 2>&1 && goto prepare
set PYTHON=python
%PYTHON% --version >nul 2>&1 && goto prepare
echo Python was not found. Install it with "winget install Python.Python.3.12", then run this again. 1>&2
exit /b 1

:prepare
%PYTHON% "%OPERATE_SETUP%" run <nul 1>&2
if errorlevel 1 exit /b 1
"%~dp0..\.venv\Scripts\operate.exe" %*
exit /b %errorlevel%
